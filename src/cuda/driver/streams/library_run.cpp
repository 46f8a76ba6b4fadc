#include "cuda/driver/streams/library_run.h"

#include <atomic>

#include "abi/memory.h"
#include "base/error.h"
#include "base/refusal.h"
#include "cuda/driver/clock/gpu_clock.h"
#include "cuda/driver/device.h"
#include "cuda/driver/observation.h"
#include "cuda/driver/streams/spoiled_inputs.h"
#include "launch/dealer.h"
#include "launch/services/device_heap.h"
#include "launch/workers.h"
#include "platform/cpu.h"

namespace lockstep::driver {
namespace {

class Run final : public abi::LibraryDevice {
 public:
  Run(const abi::LibraryCall& call, const observe::Submission* submission)
      : call_(call), observer_(submission ? observer()->call_library(*submission, call.name) : nullptr) {}

  void read(const abi::Region& region) override {
    use(region, /*writes=*/false);
    check_for_spoiled_input(region, call_.name);
  }
  void write(const abi::Region& region) override { use(region, /*writes=*/true); }

  std::span<const abi::Region> regions() const { return regions_; }

  unsigned threads() const override {
    constexpr double kShare = abi::LibraryCall::kBriefCost;
    return std::min<double>(1 + call_.cost / kShare, launch::available_threads());
  }

  void for_each(size_t count, const std::function<void(size_t)>& body) override {
    std::atomic<bool> is_out_of_memory = false;
    launch::parallel_for(count, threads(), [&](size_t first, size_t end) {
      const DefaultFloatingPoint mode;
      try {
        for (size_t index = first; index < end && !is_out_of_memory; ++index) body(index);
      } catch (const std::bad_alloc&) {
        is_out_of_memory = true;
      }
    });
    if (is_out_of_memory) throw std::bad_alloc();
  }

 private:
  void use(const abi::Region& region, bool writes) {
    const auto start = reinterpret_cast<uintptr_t>(abi::visible(region.start));
    if (region.span() == 0) return;
    if (gpu_clock()) regions_.push_back(region);
    // A checker has reported what it forbids, and the program goes on without the call.
    if (observer_) return require(observer_(region, writes), CUDA_SUCCESS);
    const std::optional<Allocation> allocation = device().allocations.find_for_work(start);
    // A GPU tolerates a small overrun.
    const bool is_padded = allocation && !allocation->is_unpadded() && allocation->kind != MemoryKind::Mapped;
    const size_t slack = is_padded ? std::min<size_t>(abi::kReadablePadding, region.span()) : 0;
    if (allocation ? allocation->has_room(start, region.span() - slack) : launch::is_in_device_heap(start)) return;
    Error(Blame::User,
          fmt::format("{} {} {} bytes at {:#x}, which {}", call_.name, writes ? "writes" : "reads", region.span(),
                      start, allocation ? "go past the end of their allocation" : "is not device memory"))
        .print();
    refuse(CUDA_ERROR_ILLEGAL_ADDRESS);
  }

  const abi::LibraryCall& call_;
  const observe::LibraryObserver observer_;
  std::vector<abi::Region> regions_;
};

}  // namespace

CUresult run_library_call(const abi::LibraryCall& call, const observe::Submission* submission) {
  return code_of<CUresult>([&] {
    const DefaultFloatingPoint mode;
    Run run(call, submission);
    call.run(run);
    if (gpu_clock()) observer()->called_library(*submission, call, run.regions());
  });
}

}  // namespace lockstep::driver
