#include "cuda/driver/streams/abandoned_work.h"

#include <fmt/core.h>

#include "cuda/driver/warnings.h"
#include "launch/services/device_printf.h"

namespace lockstep::driver {

void AbandonedWork::add(Timeline& timeline) {
  timeline.visit_unfinished([this](const Work& work, bool is_held) { add(work, is_held); });
}

void AbandonedWork::add(const Work& work, bool is_held) {
  const bool is_first_held = is_held && unstarted_.empty();
  if (const auto* const kernel = std::get_if<KernelRun>(&work)) {
    if (kernel->prints && printer_.empty()) printer_ = kernel->launch.kernel().readable_name();
    if (is_first_held) unstarted_ = "a launch of " + kernel->launch.kernel().readable_name();
  } else if (const auto* const sequence = std::get_if<std::shared_ptr<const Sequence>>(&work)) {
    for (const Work& step : (*sequence)->steps) add(step, is_held);
  } else if (const auto* const branch = std::get_if<Branch>(&work)) {
    for (const auto& body : branch->bodies) add(body, is_held);
  } else if (const auto* const call = std::get_if<abi::LibraryCall>(&work); call && is_first_held) {
    unstarted_ = call->name;
  } else if (const auto* const copy = std::get_if<Copy>(&work); copy && is_first_held) {
    if (!copy->is_local && !copy->snapshot) unstarted_ = "an asynchronous copy";
  } else if (std::holds_alternative<HostCall>(work) && is_first_held) {
    unstarted_ = "a host function";
  }
}

void AbandonedWork::report() const {
  const auto warn = [](const std::string& what) {
    warn_once(fmt::format("the program exits without waiting for {}; call cudaDeviceSynchronize first", what));
  };
  const bool has_text = launch::abandon_device_output();
  if (!printer_.empty()) return warn(fmt::format("kernel {}, so any output of its printf is lost", printer_));
  if (has_text) return warn("the device, so the output of a kernel's printf is lost");
  if (!unstarted_.empty()) warn(fmt::format("{}, so it has seen none of its results", unstarted_));
}

}  // namespace lockstep::driver
