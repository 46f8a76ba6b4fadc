// The program's threads and coroutines may have stacks far too small to compile or to run a kernel on.
#pragma once

namespace lockstep {

void run_with_ample_stack(void (*function)(const void*), const void* argument);

/// Calls the body on this thread, and on a borrowed stack unless megabytes of its own are left.
template <class Body>
void with_ample_stack(const Body& body) {
  run_with_ample_stack([](const void* erased) { (*static_cast<const Body*>(erased))(); }, &body);
}

}  // namespace lockstep
