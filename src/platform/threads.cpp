#include "platform/threads.h"

#include <pthread.h>

#include <csignal>
#include <memory>
#include <system_error>

#include "platform/own_code.h"

namespace lockstep {
namespace {

using Body = std::function<void()>;

void* run_body(void* body) noexcept {
  (*std::unique_ptr<Body>(static_cast<Body*>(body)))();
  return nullptr;
}

}  // namespace

void start_background_thread(const char* name, Body body) {
  auto named = std::make_unique<Body>([name, body = std::move(body)] {
    runs_own_code = true;
    pthread_setname_np(pthread_self(), name);
    body();
  });
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  size_t stack_bytes = 0;
  pthread_attr_getstacksize(&attributes, &stack_bytes);
  if (stack_bytes < kThreadStackBytes) pthread_attr_setstacksize(&attributes, kThreadStackBytes);

  sigset_t blocked, before;
  sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS}) sigdelset(&blocked, fault);
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  pthread_t thread;
  const int error = pthread_create(&thread, &attributes, run_body, named.get());
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  pthread_attr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start a thread");
  std::ignore = named.release();
}

}  // namespace lockstep
