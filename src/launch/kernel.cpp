#include <atomic>
#include <cstdio>
#include <map>
#include <mutex>
#include <set>

#include "abi/screen.h"
#include "base/error.h"
#include "compiler/ir/names.h"
#include "compiler/jit/code.h"
#include "compiler/jit/compile_time.h"
#include "compiler/jit/exit_guard.h"
#include "compiler/jit/kernel_cache.h"
#include "compiler/ptx/stack_use.h"
#include "launch/launch.h"
#include "launch/services/device_printf.h"
#include "launch/services/services.h"
#include "platform/stacks.h"

namespace lockstep::launch {
namespace {

/// A kernel launched with more block shapes than this gets code that suits any.
constexpr size_t kMaxBlockShapes = 12;
constexpr uint32_t kWideGridBlocks = 8;
/// In blocks.
constexpr uint64_t kTypicalSample = 16;

std::string describe(const abi::Dim3& block) {
  return block.volume() ? fmt::format("{}x{}x{} blocks", block.x, block.y, block.z) : "blocks of any size";
}

}  // namespace

struct Kernel::Versions {
  abi::Variant variant_for(const Request& request, const abi::Dim3& block) const {
    if (settings.schedule == abi::Schedule::Single)
      return {.block = {0, 0, 0}, .stack_bytes = request.stack_bytes, .cluster = request.cluster};
    return {.block = block,
            .small_grid = uint64_t{request.grid.x} * request.block.x < (1U << abi::kSmallGridBits),
            .wide_grid = request.block.x >= abi::kWarpSize || request.grid.x >= kWideGridBlocks,
            .exact_loads = request.exact_loads,
            .stack_bytes = request.stack_bytes,
            .translation = request.translation,
            .aligned_arguments = request.aligned_arguments,
            .cluster = request.cluster};
  }

  abi::Dim3 shape_for(const abi::Dim3& block) {
    if (!shapes.contains(block) && shapes.size() == kMaxBlockShapes)
      return {0, block.y == 1 ? 1U : 0U, block.z == 1 ? 1U : 0U};
    shapes.insert(block);
    return block;
  }

  std::shared_ptr<const ptx::Program> program;
  const ptx::KernelInterface& interface;
  jit::Settings settings;
  std::mutex mutex;
  std::set<abi::Dim3> shapes;
  std::map<abi::Variant, jit::Code> code;
  /// The last that was asked for, which most launches want again.
  std::atomic<const std::pair<const abi::Variant, jit::Code>*> latest = nullptr;
  std::atomic<bool> has_warned_of_stack;
  std::unique_ptr<Kernel> unobserved;
  /// The same under abi::Observation::Screen, and what has been said of its launches.
  std::unique_ptr<Kernel> screened;
  std::set<std::string> verdicts;
};

Kernel::Kernel(std::shared_ptr<const ptx::Program> program, const ptx::KernelInterface& interface,
               jit::Settings settings)
    : versions_(std::make_unique<Versions>(std::move(program), interface, std::move(settings))) {}

Kernel::~Kernel() = default;

const std::shared_ptr<const ptx::Program>& Kernel::program() const { return versions_->program; }
const ptx::KernelInterface& Kernel::interface() const { return versions_->interface; }
const abi::Device& Kernel::device() const { return versions_->settings.device; }

std::string Kernel::readable_name() const { return ir::readable_name(interface().name); }

Kernel& Kernel::unobserved() {
  Versions& versions = *versions_;
  const std::lock_guard lock(versions.mutex);
  if (!versions.unobserved) {
    jit::Settings settings = versions.settings;
    settings.observation = abi::Observation::None;
    versions.unobserved = std::make_unique<Kernel>(versions.program, versions.interface, std::move(settings));
  }
  return *versions.unobserved;
}

void Kernel::warn_of_stack(uint32_t callee, const std::string& line, uint32_t limit) const {
  if (versions_->has_warned_of_stack.exchange(true)) return;
  const ptx::RecursiveFrames frames(*program(), program()->function_of(interface()));
  fmt::print(stderr,
             "lockstep: warning: in kernel {}, the recursion of {}{} probably outgrows a thread's stack of {} bytes, "
             "so a GPU would give cudaErrorIllegalAddress. Raise the limit with "
             "cudaDeviceSetLimit(cudaLimitStackSize, bytes), or use a loop\n",
             readable_name(), ir::readable_name(frames.name_of(callee)), line.empty() ? "" : " at " + line, limit);
}

bool Kernel::passes(const Request& request, abi::LaunchScreen& screen) {
  using Verdict = abi::LaunchScreen::Verdict;
  Versions& versions = *versions_;
  // The screen knows only a block's own shared memory.
  if (versions.settings.schedule == abi::Schedule::Single || request.cluster.value_or(abi::Dim3{}).volume() > 1)
    return false;
  if (const std::lock_guard lock(versions.mutex); !versions.screened) {
    jit::Settings settings = versions.settings;
    settings.observation = abi::Observation::Screen;
    versions.screened = std::make_unique<Kernel>(versions.program, versions.interface, std::move(settings));
  }
  std::optional<Launch> compiled;
  immortal<jit::ExitGuard>().unless_exiting([&] { compiled.emplace(*versions.screened, request); });
  if (!compiled) return false;
  const Launch& launch = *compiled;
  // Nothing else runs during an attempt, so what it waited for might never come.
  Verdict verdict = launch.may_wait() ? Verdict::Doubtful : Verdict::Again;
  while (verdict == Verdict::Again) {
    screen.begin();
    verdict = screen.end(!launch.run(&screen));
  }
  if (versions.settings.explain) {
    const std::string text = verdict == Verdict::Clean ? "the screen clears a launch"
                                                       : "a launch is checked in full, because " +
                                                             (launch.may_wait() ? "it may wait" : screen.doubt());
    const std::lock_guard lock(versions.mutex);
    if (versions.verdicts.insert(text).second) fmt::print(stderr, "lockstep: {}: {}\n", readable_name(), text);
  }
  return verdict == Verdict::Clean;
}

const jit::Code& Kernel::code_for(const Request& request) {
  Versions& versions = *versions_;
  const auto* const latest = versions.latest.load(std::memory_order_acquire);
  if (latest && latest->first == versions.variant_for(request, request.block)) return latest->second;
  const std::lock_guard lock(versions.mutex);
  const abi::Variant variant = versions.variant_for(request, versions.shape_for(request.block));
  if (const auto found = versions.code.find(variant); found != versions.code.end()) {
    versions.latest.store(&*found, std::memory_order_release);
    return found->second;
  }

  const jit::Activity compiling(jit::Activity::Compiling);
  const HeldDeviceOutput held;
  with_ample_stack([&] {
    const DefaultFloatingPoint mode;
    const bool is_sampled = versions.settings.observation == abi::Observation::Trace;
    const uint64_t blocks = is_sampled ? std::min(request.grid.volume(), kTypicalSample) : request.grid.volume();
    jit::Compiled compiled = jit::compile_cached(*versions.program, versions.interface, variant, versions.settings,
                                                 blocks * request.block.volume());
    if (versions.settings.explain) {
      fmt::print(stderr, "lockstep: {}, {}: {}\n", readable_name(), describe(variant.block), compiled.explain());
    }
    versions.code.try_emplace(variant, std::move(compiled), host_functions(), versions.settings.tier);
  });
  // A screen is compiled only once its launch runs.
  if (const abi::Observation observation = versions.settings.observation;
      observation == abi::Observation::Check || observation == abi::Observation::Screen)
    jit::ExitGuard::renew();
  return versions.code.at(variant);
}

}  // namespace lockstep::launch
