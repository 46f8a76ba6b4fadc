#pragma once

#include <pthread.h>

#include <csignal>
#include <thread>
#include <utility>

namespace lockstep {

/// Starts a thread that takes no signal but its own faults, and so leaves the rest to the program's threads.
template <class Body>
std::thread start_background_thread(Body body) {
  struct Mask {
    Mask() {
      sigset_t blocked;
      sigfillset(&blocked);
      for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGPROF}) sigdelset(&blocked, fault);
      pthread_sigmask(SIG_BLOCK, &blocked, &before);
    }
    ~Mask() { pthread_sigmask(SIG_SETMASK, &before, nullptr); }

    sigset_t before{};
  } const inherited;
  return std::thread(std::move(body));
}

}  // namespace lockstep
