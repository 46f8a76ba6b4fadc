#include "compiler/jit/quick/promotion.h"

#include <semaphore>
#include <system_error>

#include "base/error.h"
#include "base/immortal.h"
#include "compiler/jit/compile_time.h"
#include "compiler/jit/exit_guard.h"
#include "compiler/jit/kernel_cache.h"
#include "compiler/jit/quick/costs.h"
#include "compiler/jit/quick/progress.h"
#include "platform/cores.h"
#include "platform/helper_program.h"
#include "platform/self.h"
#include "platform/stacks.h"
#include "platform/threads.h"

namespace lockstep::jit {
namespace {

constexpr const char* kOptimizerProgram = "lockstep-optimizer";

/// A thread reports after this many steps. They may be partly another kernel's, which evens out.
constexpr int64_t kFuel = kStepsPerMillisecond / 4;
/// Under Tier::Both, so that even a short kernel changes over on its way.
constexpr int64_t kLittleFuel = 100;

thread_local Progress progress;

/// Bounds the memory and the cores that optimisers take from the program.
struct Turns {
  std::counting_semaphore<> free{std::max<ptrdiff_t>(worker_count() / 2, 1)};
};

std::optional<std::string> run_optimizer(const Compiled& compiled, Form form) {
  const bool takes_turn = compiled.cost >= kBearableCost;
  if (takes_turn) immortal<Turns>().free.acquire();
  auto object = run_helper(own_folder() / kOptimizerProgram, {std::string(name_of(form))}, compiled.deferred);
  if (takes_turn) immortal<Turns>().free.release();
  if (object && form == Form::Optimized) cache_optimized(compiled, *object);
  return object;
}

}  // namespace

Promotion::Promotion(const Compiled& compiled, std::span<const HostFunction> host_functions, Tier tier,
                     std::atomic<abi::KernelEntry>& entry)
    : compiled_(std::make_shared<Compiled>(compiled)),
      host_functions_(host_functions.begin(), host_functions.end()),
      tier_(tier),
      entry_(entry) {
  host_functions_.push_back({kProgressSymbol, reinterpret_cast<const void*>(&report)});
  host_functions_.push_back({kOwnerSymbol, this});
  optimized_.steps = compiled.earlier_steps;
}

Progress* Promotion::report(Promotion* self, uint32_t in_loop) noexcept {
  const int64_t fuel = self->tier_ == Tier::Both ? kLittleFuel : kFuel;
  if (progress.fuel < 0) self->count(fuel - progress.fuel, in_loop);
  if (progress.fuel < 0 || (self->tier_ == Tier::Both && !in_loop)) progress.fuel = fuel;
  progress.successor = (in_loop ? self->resumable_ : self->optimized_).entry;
  if (progress.successor) fetch_new_code();
  return &progress;
}

void Promotion::count(uint64_t steps, bool in_loop) {
  if (tier_ == Tier::Quick) return;
  const std::scoped_lock lock(mutex_);
  if (tier_ == Tier::Both) {
    finish(optimized_, std::nullopt);
    if (in_loop) finish(resumable_, std::nullopt);
  } else if (!optimized_.has_ended) {
    optimized_.steps += steps;
    // At each doubling, since the process may end at any time.
    if (const uint64_t own = optimized_.steps - compiled_->earlier_steps;
        own >= std::max(2 * recorded_steps_, kStepsPerMillisecond)) {
      recorded_steps_ = own;
      cache_steps(*compiled_, optimized_.steps);
    }
    advance(optimized_, steps_before_optimizing(compiled_->cost));
  } else if (in_loop && !resumable_.has_ended) {
    resumable_.steps += steps;
    advance(resumable_, steps_before_resuming(compiled_->cost));
  }
}

void Promotion::advance(Stage& stage, uint64_t threshold) {
  if (stage.steps < threshold) return;
  if (!stage.object.valid()) start(stage);
  if (compiled_->cost < kBearableCost || stage.object.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    const Activity compiling(Activity::CompilingInWork);
    finish(stage, stage.object.get());
  }
}

void Promotion::start(Stage& stage) {
  const auto promise = std::make_shared<std::promise<std::optional<std::string>>>();
  stage.object = promise->get_future();
  try {
    start_background_thread("lockstep-jit", [promise, compiled = compiled_, form = stage.form] {
      promise->set_value(run_optimizer(*compiled, form));
    });
  } catch (const std::system_error&) {
    promise->set_value(std::nullopt);
  }
}

/// Compiles here what no other process has.
void Promotion::finish(Stage& stage, std::optional<std::string> object) {
  if (std::exchange(stage.has_ended, true)) return;
  const auto load = [&] {
    const DefaultFloatingPoint mode;
    if (!object) {
      object = compile_deferred(compiled_->deferred, stage.form);
      if (stage.form == Form::Optimized) cache_optimized(*compiled_, *object);
    }
    stage.entry = stage.loaded.emplace(std::move(*object), host_functions_).entry();
    if (stage.form == Form::Optimized) entry_ = stage.entry.load();
  };
  try {
    immortal<ExitGuard>().unless_exiting([&] { with_ample_stack(load); });
  } catch (const Error& error) {
    // The threaded code goes on.
    error.print();
  }
}

std::string Promotion::source_line(uintptr_t address) const {
  for (const Stage* stage : {&optimized_, &resumable_}) {
    if (stage->entry && stage->loaded->holds(address)) return stage->loaded->source_line(address);
  }
  return "";
}

uint32_t Promotion::last_line() { return progress.line; }

}  // namespace lockstep::jit
