// The observer behind `lockstep check`. docs/check.md says what it reports.
#include <fmt/core.h>

#include <bit>
#include <utility>

#include "abi/marks.h"
#include "base/config.h"
#include "compiler/ptx/syntax.h"
#include "cuda/observer/device_observer.h"
#include "tools/check/api/host_checker.h"
#include "tools/check/api/library_checker.h"
#include "tools/check/api/refusals.h"
#include "tools/check/api/transfers.h"
#include "tools/check/launch_checker.h"
#include "tools/check/wording.h"

namespace lockstep::check {
namespace {

using observe::MemoryKind;

thread_local RefusalReason* refusal_reason = nullptr;
/// The host function that this thread runs for a stream.
thread_local const Actor* host_function = nullptr;

RefusalReason& new_refusal_reason() {
  delete refusal_reason;
  return *(refusal_reason = new RefusalReason);
}

Storage storage_for(MemoryKind kind) {
  switch (kind) {
    case MemoryKind::Managed: return Storage::Managed;
    case MemoryKind::ManagedVariable: return Storage::ManagedVariable;
    case MemoryKind::Pinned: return Storage::Pinned;
    case MemoryKind::Registered: return Storage::Registered;
    default: return Storage::Device;
  }
}

const Submission& own(const observe::Submission& submission) { return static_cast<const Submission&>(submission); }

class Checker : public observe::DeviceObserver {
 public:
  Checker() {
    state_.reports_same_values = config::is_on("LOCKSTEP_OBSERVE_SAME_VALUES");
    constexpr std::array<std::string_view, 3> kScreenings = {"auto", "always", "never"};
    state_.screening = static_cast<Screening>(config::one_of("LOCKSTEP_SCREEN", kScreenings).value_or(0));
    state_.findings.save();
  }

  abi::Observation observation() const override { return abi::Observation::Check; }
  ptx::Spacing spacing() const override {
    return {abi::kVariableSpacing, abi::kSharedSpacing, abi::kSpacedSharedWindow};
  }
  SparseRange* address_range() override { return &state_.addresses; }

  void allocated(uintptr_t start, uint64_t size, MemoryKind kind, int device) override {
    if (kind == MemoryKind::ModuleData) return;
    const Lock lock(*this);
    const StackId stack = state_.stacks.capture();
    const AllocationSite& allocation_site =
        kind == MemoryKind::ManagedVariable
            ? state_.objects.keep({Storage::ManagedVariable})
            : state_.objects.allocation_site_at(storage_for(kind), stack, state_.stacks.label(stack));
    Object& object = state_.objects.add(allocation_site, start, size);
    object.owner = kind == MemoryKind::Device ? 1U << device : UINT32_MAX;
    object.is_mapped = kind == MemoryKind::Mapped;
    if (object.is_mapped) object.states = {};
    // A framework's own operators use its tensors from the host, and one device may work on while another is waited
    // for.
    if (kind == MemoryKind::Device) devices_in_use_ |= object.owner;
    if (allocation_site.label || std::popcount(devices_in_use_) > 1) host_.device_memory.stop();
    if (kind == MemoryKind::Device) host_.device_memory.add(start, size);
  }

  void allocated_opaque(uintptr_t start, uint64_t size, bool is_array) override {
    const Lock lock(*this);
    const Storage storage = is_array ? Storage::Array : Storage::Texture;
    state_.objects.add(state_.objects.allocation_site_at(storage, state_.stacks.capture()), start, size);
  }

  void pitched(uintptr_t start) override {
    const Lock lock(*this);
    state_.objects.holding(start)->is_pitched = true;
  }

  void protected_from_writes(uintptr_t start) override {
    const Lock lock(*this);
    state_.objects.holding(start)->is_read_only = true;
  }

  void granted(uintptr_t start, uint32_t devices) override {
    const Lock lock(*this);
    state_.objects.holding(start)->owner = devices;
  }

  void exported(uintptr_t start) override {
    const Lock lock(*this);
    const Object& object = *state_.objects.holding(start);
    define(object, 0, object.size);
    host_.device_memory.stop();
  }

  void loaded(const ptx::Program& program, const std::byte* data) override {
    const Lock lock(*this);
    for (const ptx::DataVariable& variable : program.variables()) {
      if (variable.size == 0) continue;
      const AllocationSite& allocation_site = state_.objects.keep(
          {variable.constant ? Storage::Constant : Storage::Variable, observe::short_name(variable.name)});
      state_.objects.add(allocation_site, reinterpret_cast<uintptr_t>(data) + variable.offset, variable.size);
    }
  }

  void freed(uintptr_t start, uint64_t size) override {
    const Lock lock(*this);
    const AllocationSite freer = {.storage = Storage::Device, .stack = state_.stacks.capture()};
    for (Object* object : state_.objects.live_in(start, size)) state_.objects.free(*object, freer);
    host_.device_memory.remove(start, size);
    host_.unsettle();
  }

  std::shared_ptr<observe::Submission> submit(uint64_t stream, observe::StreamRole role,
                                              const observe::Submission* after) override {
    const Lock lock(*this);
    host_.device_memory.note_submitter();
    host_.unsettle();
    return state_.order.submit(stream, role, after ? &own(*after) : nullptr, state_.stacks.capture());
  }

  void stream_ended(uint64_t stream) override {
    const Lock lock(*this);
    state_.order.end_stream(stream);
  }

  void host_waits(bool begins) override { state_.waiting_hosts += begins ? 1 : -1; }

  void host_saw(const observe::Submission* submission) override {
    const Lock lock(*this);
    submission ? state_.order.hosts.learn(*own(*submission).clock) : state_.order.host_saw_all();
    state_.bitmaps.settle(state_);
    if (state_.order.caller_knows_all()) host_.device_memory.close();
    if (!state_.order.host_knows_all()) return;
    state_.settled = state_.order.tick();
    if (state_.order.has_tasks_to_forget()) forget_old_tasks();
  }

  void host_access(uintptr_t address, uint64_t size, unsigned how, uintptr_t code) override {
    host_.access(address, size, how, code, host_function);
  }

  void host_sync(abi::HostSync what, uintptr_t object) override {
    state_.order.hosts.sync(what, object);
    if (what == abi::HostSync::Spawn || what == abi::HostSync::Begin || what == abi::HostSync::End) host_.unsettle();
  }

  void host_faulted(uintptr_t address, uintptr_t instruction) override { host_.fault(address, instruction); }

  uint32_t note_caller() override {
    const Lock lock(*this);
    return state_.stacks.capture();
  }

  void objects_to(uintptr_t address, uint64_t size) override {
    new_refusal_reason() = {.address = address, .size = size};
  }
  void objects_that(const std::string& reason) override { new_refusal_reason().reason = reason; }

  void refused(int code, const char* name, bool by_driver) override {
    const Lock lock(*this);
    has_faulted_ |= is_kernel_fault(code);
    // The runtime reports its own failure afterwards, if the driver's is one for it too.
    if (by_driver && state_.stacks.passes_through_runtime(state_.stacks.capture())) return;
    const std::unique_ptr<RefusalReason> taken(std::exchange(refusal_reason, nullptr));
    check_refusal(state_, code, name, taken ? *taken : RefusalReason{});
  }

  std::unique_ptr<observe::Submission> enter_node(const observe::Submission& submission,
                                                  std::span<const observe::GraphNode> graph, size_t index) override {
    const Lock lock(*this);
    return state_.order.enter_node(own(submission), graph, index);
  }

  std::unique_ptr<abi::LaunchObserver> launch(const observe::Submission& submission,
                                              const observe::KernelLaunch& launch) override {
    const Lock lock(*this);
    const auto [entry, is_new] = kernels_.try_emplace(&launch.kernel, launch.program, launch.kernel);
    // A framework's kernels have no other build.
    if (is_new && !launch.program->syntax().build.checked && !state_.stacks.is_scripts(own(submission).from.stack))
      state_.findings.note_ordinary_build();
    Actor actor = begin(submission, {.kind = Task::Kind::Kernel,
                                     .kernel = &entry->second,
                                     .grid = launch.grid,
                                     .block = launch.block,
                                     .reachable_devices = launch.reachable_devices,
                                     .cluster = launch.cluster});
    forget_releases_before(actor);
    return std::make_unique<LaunchChecker>(state_, entry->second, std::move(actor), launch.arguments);
  }

  void copy(const observe::Submission& submission, const abi::PitchedPointer& to, const abi::PitchedPointer& from,
            const abi::Extent& extent) override {
    const Lock lock(*this);
    check_copy(state_, host_.gaps, begin(submission, {Task::Kind::Copy}), to, from, extent);
  }

  void fill(const observe::Submission& submission, const abi::PitchedPointer& to, const abi::Extent& extent) override {
    const Lock lock(*this);
    check_fill(state_, begin(submission, {Task::Kind::Fill}), to, extent);
  }

  observe::LibraryObserver call_library(const observe::Submission& submission, const char* function) override {
    const Lock lock(*this);
    return [this, actor = begin(submission, {.kind = Task::Kind::Library, .function = function})](
               const abi::Region& region, bool writes) {
      const Lock lock(*this);
      return check_library_use(state_, actor, region, writes);
    };
  }

  void library_refused(const char* function, int status) override {
    const Lock lock(*this);
    const StackId stack = state_.stacks.capture();
    state_.findings.add({Kind::ApiError, stack, status, 1}, [&] {
      return Finding{Kind::ApiError,
                     fmt::format("{} fails with status {}", function, status),
                     "an argument is not allowed; look at the sizes, the pointers and each leading dimension",
                     {host_note(state_, stack, "called here")}};
    });
  }

  void lend_in_order(const observe::Submission& submission, uintptr_t start, bool begins) override {
    const Lock lock(*this);
    check_lending(state_, begin(submission, {begins ? Task::Kind::Allocate : Task::Kind::Free}), start);
  }

  void free_in_order(const observe::Submission& submission, uintptr_t start) override {
    const Lock lock(*this);
    check_free(state_, begin(submission, {Task::Kind::Free}), start);
    host_.device_memory.remove(start, 1);
  }

  // Who writes or reads such a word cannot be seen, so all work so far counts as coming before all that is to come.
  void signal(const observe::Submission& submission, abi::Range written) override {
    const Lock lock(*this);
    if (const Object* const object = state_.objects.holding(written.start))
      define(*object, written.start - object->start, written.size);
    host_.device_memory.stop();
    begin(submission, {Task::Kind::Host});
    state_.order.follow_all_begun();
  }

  void call_host(const observe::Submission& submission, const std::function<void()>& function) override {
    const Actor actor = [&] {
      const Lock lock(*this);
      // The host is about to count as having seen the whole graph end.
      if (own(submission).graph) host_.device_memory.stop();
      return begin(submission, {Task::Kind::Host});
    }();
    // The function may well wake a host thread, and that cannot be seen.
    state_.order.hosts.learn(*own(submission).clock, /*by_all=*/true);
    host_function = &actor;
    function();
    host_function = nullptr;
  }

  void finish() override {
    const Lock lock(*this);
    for (const Object* object : state_.objects.live_in(0, UINTPTR_MAX)) {
      const Storage storage = object->allocation_site->storage;
      const bool needs_free = storage == Storage::Device || storage == Storage::Heap || storage == Storage::Array;
      if ((needs_free || object->is_filled()) && !has_faulted_) report_leak(*object);
    }
    state_.findings.save(/*finished=*/true);
  }

 private:
  struct Lock : std::scoped_lock<std::mutex> {
    explicit Lock(Checker& checker) : scoped_lock(checker.state_.mutex) {}
  };

  Actor begin(const observe::Submission& submission, const Task& task) {
    ++state_.progress;
    if (task.kind != Task::Kind::Allocate && task.kind != Task::Kind::Host) host_.device_memory.open();
    return state_.order.begin(own(submission), task);
  }

  /// A few are kept in any case, as the host may yet read a flag that an earlier kernel set.
  void forget_releases_before(const Actor& actor) {
    constexpr size_t kReleasesKept = 1 << 16;
    if (state_.releases.size() < kReleasesKept || state_.running_kernels != 0 || actor.horizon != state_.order.now())
      return;
    state_.releases.clear();
    host_.forget();
  }

  /// A finding about memory that was never written may yet name who wrote the rest of it, or copied it.
  void forget_old_tasks() {
    std::set<TaskId> named = host_.gaps.tasks();
    for (const Object* object : state_.objects.live_in(0, UINTPTR_MAX))
      named.insert(object->last_writer.value_or(kForgottenTask));
    for (const UndefinedSource& source : state_.origins.sources())
      named.insert(source.last_writer.value_or(kForgottenTask));
    state_.order.forget_old_tasks(std::move(named));
  }

  void report_leak(const Object& object) {
    // A script leaves freeing to its interpreter.
    const std::optional<StackId> stack = object.allocation_site->stack;
    if (object.allocation_site->label || (stack && state_.stacks.is_scripts(*stack))) return;
    state_.findings.add({Kind::Leak, reinterpret_cast<uintptr_t>(object.allocation_site), 0, 0}, [&] {
      Finding finding = {
          Kind::Leak,
          fmt::format("{} of {} is never freed", name_of(*object.allocation_site), counted(object.size, "byte")),
          "free it after its last use, and before its pointer is overwritten"};
      add_allocation_site_note(state_, finding, *object.allocation_site, object.size);
      return finding;
    });
  }

  State state_;
  HostChecker host_{state_};
  std::map<const ptx::KernelInterface*, KernelFacts> kernels_;
  /// A bit for each that has allocated.
  uint32_t devices_in_use_ = 0;
  /// Frees are refused from then on.
  bool has_faulted_ = false;
};

}  // namespace

}  // namespace lockstep::check

lockstep::observe::DeviceObserver* __cudaLockstepMakeObserver() { return new lockstep::check::Checker; }
