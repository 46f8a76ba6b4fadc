#include "launch/launch.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "launch/grid_run.h"

namespace lockstep::launch {
namespace {

/// Instructions times threads that take a core a few microseconds.
constexpr uint64_t kTinyWork = 1 << 17;
/// A kernel that may run for any time asks for all threads, and if it ends soon only the first few are woken.
constexpr uint64_t kWorkPerThread = 4 * kTinyWork;

/// The most instructions that all threads together run. UINT64_MAX if there is no telling.
uint64_t most_work(const abi::KernelTraits& traits, const Request& request) {
  const uint64_t per_block = uint64_t{traits.max_instructions} * request.block.volume();
  uint64_t work = 0;
  return per_block == 0 || __builtin_mul_overflow(per_block, request.grid.volume(), &work) ? UINT64_MAX : work;
}

bool has_alignments(std::span<const std::byte> arguments, const abi::ArgumentAlignments& alignments) {
  for (uint64_t low_bits = 1; uint64_t words : alignments.words) {
    for (; words != 0; words &= words - 1) {
      uint64_t word = 0;
      std::memcpy(&word, &arguments[std::countr_zero(words) * sizeof word], sizeof word);
      if ((word & low_bits) != 0) return false;
    }
    low_bits = 2 * low_bits + 1;
  }
  return true;
}

}  // namespace

Launch::Launch(Kernel& kernel, Request request) : kernel_(&kernel), request_(std::move(request)) {
  if (request_.reach) {
    const Reach::Needs needs = request_.reach->needs();
    request_.translation = needs.translation;
    request_.exact_loads = needs.exact_loads;
  }
  code_ = &kernel_->code_for(request_);
  if (!has_alignments(request_.arguments, code_->traits().argument_alignments)) {
    request_.aligned_arguments = false;
    code_ = &kernel_->code_for(request_);
  }
  // Reports a bad LOCKSTEP_THREADS where the caller expects errors.
  available_threads();
}

bool Launch::is_tiny() const { return ends_within(kTinyWork); }

bool Launch::ends_within(uint64_t instructions) const { return most_work(code_->traits(), request_) <= instructions; }

std::string Launch::source_line(uintptr_t address) const { return code_->source_line(address); }

bool Launch::may_wait() const { return code_->traits().may_wait; }

std::optional<Fault> Launch::run(abi::LaunchObserver* observer, DeviceRuntime* runtime) const {
  // Memory may have been registered since a graph's node was made.
  if (request_.reach) {
    const Reach::Needs needs = request_.reach->needs();
    if (needs.translation != request_.translation || needs.exact_loads != request_.exact_loads)
      return Launch(*kernel_, request_).run(observer, runtime);
  }
  if (observer && observer->screen() && kernel_->passes(request_, *observer->screen())) return std::nullopt;
  GridRun::Plan plan = {.code = code_, .observer = observer};
  if (const auto sample = observer ? observer->sample() : std::nullopt;
      sample && sample->size() < request_.grid.volume()) {
    plan = {Launch(kernel_->unobserved(), request_).code_, observer, code_, *sample};
  }
  const unsigned threads =
      observer && !observer->is_parallel() ? 1 : threads_for(most_work(plan.code->traits(), request_), kWorkPerThread);
  FaultGuard::prepare();
  GridRun run(*kernel_, plan, request_, threads, runtime);
  run_with_workers(run, run.seats());
  return std::move(run).fault();
}

}  // namespace lockstep::launch
