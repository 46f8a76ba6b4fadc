#pragma once

namespace lockstep {

/// Orders the thread's streaming stores before its later ones, which on x86 a release does not.
inline void drain_streaming_stores() {
#if defined(__x86_64__)
  __builtin_ia32_sfence();
#endif
}

}  // namespace lockstep
