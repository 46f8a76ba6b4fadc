#include "compiler/jit/pipeline.h"

#include <fmt/format.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <algorithm>

#include "base/disk_cache.h"
#include "base/error.h"
#include "compiler/jit/compilation.h"
#include "compiler/jit/passes.h"
#include "compiler/jit/quick/costs.h"
#include "compiler/jit/quick/deferred.h"
#include "compiler/jit/quick/slots.h"
#include "compiler/jit/quick/threaded_code.h"

namespace lockstep::jit {
namespace {

using abi::Observation;
using abi::Schedule;

/// Passes that take less of the time are not named.
constexpr double kNotableShare = 0.02;

/// A trace runs only a few blocks, so it is seldom worth optimising a large kernel for one.
bool may_start_threaded(Observation observation) {
  return observation == Observation::None || observation == Observation::Trace;
}

void verify(const Compilation& job, std::string_view pass) {
  std::string problems;
  llvm::raw_string_ostream stream(problems);
  if (llvm::verifyModule(job.module, &stream)) {
    fail(Blame::Bug, "the IR of {} is malformed after the pass '{}': {}", job.interface.name, pass, problems);
  }
}

}  // namespace

Pipeline::Pipeline(const ptx::Program& program, const ptx::KernelInterface& kernel, const abi::Variant& variant,
                   const Settings& settings)
    : job_(std::make_unique<Compilation>(&program, kernel, variant, settings)), rest_(passes()) {
  if (job_->traits.schedule != Schedule::Single && settings.observation == Observation::Check) {
    job_->traits.schedule = Schedule::Dynamic;
    job_->obstacle = "it is observed";
  }
  // That takes away the lines of the PTX, which an edit to another kernel would move.
  run(take_through("instrument"));
  // The tools, and a reader of dumps, need the places in the module.
  if (may_start_threaded(settings.observation) && (settings.dumps.empty() || settings.tier != Tier::Optimized)) {
    timed("lift", [&] { lines_ = SourceLines::take_from(job_->module); });
    job_->program = nullptr;
  }
}

Pipeline::~Pipeline() = default;

std::string Pipeline::fingerprint() const {
  const ptx::KernelInterface& kernel = job_->interface;
  if (job_->program) return digest({job_->program->text(), kernel.name});
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(job_->module, stream);
  return digest({bitcode, fmt::format("{} {} {} {}", kernel.parameter_bytes, kernel.static_shared_bytes,
                                      kernel.dynamic_shared_offset, job_->traits.flushes)});
}

Compiled Pipeline::finish(uint64_t threads) try {
  run(take_through("guard-locals"));
  const Passes trial = take_through("static-safety");
  if (job_->traits.schedule != Schedule::Static || !try_statically(trial)) run(trial);
  run(take_through("widen"));
  Compiled compiled = {.traits = job_->traits, .lines = lines_};
  if (try_threading(compiled, threads)) {
    take_through("optimize");
  } else if (!job_->settings.verify_each_pass) {
    verify(*job_, "widen");
  }
  run(rest_);
  compiled.explanation = job_->explanation() + "\n  " + describe_times();
  compiled.object = std::move(job_->object);
  return compiled;
} catch (const Error& error) {
  throw Error(error.blame(), lines_.resolve(error.what()));
}

Pipeline::Passes Pipeline::take_through(std::string_view name) {
  const Passes taken(rest_.begin(), std::ranges::find(rest_, name, &Pass::name) + 1);
  rest_ = rest_.subspan(taken.size());
  return taken;
}

template <class Work>
void Pipeline::timed(std::string_view name, const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  times_[name] += std::chrono::steady_clock::now() - start;
}

void Pipeline::run(Passes list) {
  for (const Pass& pass : list) {
    if (pass.is_for(job_->traits.schedule)) timed(pass.name, [&] { run_pass(pass, *job_); });
  }
}

/// If the static schedule proves unsafe, puts the kernel back as it was, for the dynamic one.
bool Pipeline::try_statically(Passes trial) {
  Compilation& job = *job_;
  llvm::ValueToValueMapTy copies;
  llvm::Function* spare = llvm::CloneFunction(job.kernel, copies);
  run(trial);
  if (job.obstacle) {
    job.forget_divergence();
    std::swap(job.kernel, spare);
    job.gangs = simd::Gangs::warps(job.variant);
    job.traits.schedule = Schedule::Dynamic;
  }
  spare->eraseFromParent();
  return !job.obstacle;
}

/// Makes threaded code of the widened kernel, if it should start as that.
bool Pipeline::try_threading(Compiled& compiled, uint64_t threads) {
  Compilation& job = *job_;
  const Settings& settings = job.settings;
  if (settings.tier == Tier::Optimized || settings.schedule == Schedule::Single ||
      !may_start_threaded(settings.observation)) {
    return false;
  }
  const llvm::Function& entry = *job.module.getFunction(abi::kEntrySymbol);
  compiled.cost = optimizing_cost(entry, job.options.unit);
  if (settings.tier == Tier::Auto && !starts_threaded(compiled.cost, threads)) return false;
  timed("threading", [&] {
    CodeGenerator::flatten(job.module);
    prepare_for_threading(job.module);
    const Slots slots(*job.module.getFunction(abi::kEntrySymbol));
    if (!can_thread(slots)) return;
    compiled.deferred = defer(job);
    make_threaded(job.module, slots);
    job.codegen.adopt_handlers(job.module);
    if (settings.verify_each_pass) verify(job, "threading");
  });
  return compiled.is_threaded();
}

std::string Pipeline::describe_times() const {
  std::multimap<Milliseconds, std::string_view, std::greater<>> longest_first;
  Milliseconds total{};
  for (const auto& [name, time] : times_) {
    longest_first.emplace(time, name);
    total += time;
  }
  std::vector<std::string> parts;
  for (const auto& [time, name] : longest_first) {
    if (time >= kNotableShare * total) parts.push_back(fmt::format("{} {:.1f}", name, time.count()));
  }
  return fmt::format("compiling took {:.1f} ms: {}", total.count(), fmt::join(parts, ", "));
}

void run_pass(const Pass& pass, Compilation& job) {
  pass.run(job);
  if (!job.object.empty()) return;
  if (job.settings.dumps.contains(std::string(pass.name))) {
    llvm::errs() << "; " << job.interface.name << " after " << pass.name << "\n" << job.module;
  }
  if (job.settings.verify_each_pass) verify(job, pass.name);
}

}  // namespace lockstep::jit
