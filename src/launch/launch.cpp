#include "launch/launch.h"

#include <algorithm>

#include "launch/grid_run.h"

namespace lockstep::launch {
namespace {

/// Instructions times threads that take a core a few microseconds.
constexpr uint64_t kTinyWork = 1 << 17;

}  // namespace

Launch::Launch(std::shared_ptr<Kernel> kernel, Request request)
    : kernel_(std::move(kernel)), request_(std::move(request)), code_(&kernel_->code_for(request_)) {
  // Reports a bad LOCKSTEP_THREADS where the caller expects errors.
  available_threads();
}

bool Launch::is_tiny() const {
  const uint64_t per_block = uint64_t{code_->traits().max_instructions} * request_.block.volume();
  return per_block != 0 && request_.grid.volume() <= kTinyWork / per_block;
}

std::optional<Fault> Launch::run() const {
  const unsigned threads = is_tiny() ? 1 : available_threads();
  GridRun run(*kernel_, *code_, request_, threads);
  run_with_workers(run, std::min<uint64_t>(threads, run.units()) - 1);
  return std::move(run).fault();
}

}  // namespace lockstep::launch
