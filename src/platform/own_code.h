#pragma once

namespace lockstep {

/// The calling thread is one of Lockstep's, or is in one of its calls. So it reads the real clocks.
[[gnu::tls_model("initial-exec")]] inline thread_local bool runs_own_code = false;

}  // namespace lockstep
