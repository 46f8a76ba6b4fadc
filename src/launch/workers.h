#pragma once

namespace lockstep::launch {

/// Work that any number of threads can take part in.
class SharedJob {
 public:
  /// Returns when there is nothing left to take.
  virtual void take_part() = 0;

 protected:
  ~SharedJob() = default;
};

/// The calling thread and the pool's.
unsigned available_threads();

/// Takes part in the job along with up to `helpers` idle workers, and returns when all of them have.
void run_with_workers(SharedJob& job, unsigned helpers);

}  // namespace lockstep::launch
