#pragma once

namespace llvm {
class Function;
}

namespace lockstep::simd {

/// Says in the type of each event whether it is in a loop that waits for other threads, and whether only they can end
/// that. Needs canonical loops.
void mark_waiting_events(llvm::Function& kernel);

/// For a profiler, sets EventType::waiting in the events of an innermost loop that polls and stores nothing,
/// whose trips depend on the CPU's timing, and wherever a loop that polls reads a clock. Such a reading is volatile if
/// its loop waits for other threads too.
void mark_spinning_events(llvm::Function& kernel);

}  // namespace lockstep::simd
