#include "tools/check/api/refusals.h"

#include <fmt/core.h>

#include <array>

#include "tools/check/wording.h"

namespace lockstep::check {
namespace {

/// Answers to a question, a lack of memory, Lockstep's own gaps, and a kernel's fault, which has had its own message.
bool is_no_mistake(int code) {
  constexpr int kOutOfMemory = 2, kNotInitialized = 3, kUnloading = 4, kNotFound = 500, kNotReady = 600,
                kNotSupported = 801;
  return code == kOutOfMemory || code == kNotInitialized || code == kUnloading || code == kNotFound ||
         code == kNotReady || code == kNotSupported || is_kernel_fault(code);
}

bool is_question(const std::string& function) {
  return function.find("Get") != std::string::npos && function.find("Symbol") == std::string::npos;
}

void explain_memory(State& state, Finding& finding, const std::string& function, uintptr_t address, uint64_t size) {
  const Object* const object = state.objects.nearest(address);
  if (!object) {
    finding.cause = address == 0
                        ? "a pointer is null"
                        : "it is given host memory where it needs device memory; the direction or the order of the "
                          "pointers may be wrong, and the destination comes first";
    return;
  }
  if (object->freer) {
    finding.kind = Kind::UseAfterFree;
    finding.message = fmt::format("{} is given {} that has been freed", function, name_of(*object->allocation_site));
    finding.cause = kFreedTooEarly;
    add_freer_note(state, finding, *object);
  } else {
    finding.cause =
        fmt::format("it covers {} from byte {} of {}, which has only {}", counted(size, "byte"),
                    static_cast<int64_t>(address - object->start), name_of(*object->allocation_site), object->size);
  }
  add_allocation_site_note(state, finding, *object->allocation_site, object->size);
}

}  // namespace

bool is_kernel_fault(int code) {
  constexpr std::array kKernelFaults = {700, 701, 702, 710, 714, 715, 716, 717, 718, 719};
  return std::ranges::count(kKernelFaults, code) != 0;
}

void check_refusal(State& state, int code, const char* name, const RefusalReason& refusal_reason) {
  if (is_no_mistake(code)) return;
  const StackId stack = state.stacks.capture();
  const std::string function = state.stacks.api_function(stack);
  if (is_question(function)) return;
  // Frameworks try calls to learn what a driver has, and raise an exception for those that matter.
  if (!refusal_reason.address && state.stacks.is_scripts(stack)) return;
  state.findings.add({Kind::ApiError, stack, code, 0}, [&] {
    Note call = host_note(state, stack, "called here");
    if (refusal_reason.address && refusal_reason.size == 0)
      return describe_invalid_free(state, *refusal_reason.address, std::move(call));
    const bool launches = function.find("Launch") != std::string::npos && function.find("Kernel") != std::string::npos;
    Finding finding = {Kind::ApiError,
                       fmt::format("{} fails with {}", launches ? "a launch" : function, name),
                       refusal_reason.reason,
                       {std::move(call)}};
    if (refusal_reason.address) explain_memory(state, finding, function, *refusal_reason.address, refusal_reason.size);
    return finding;
  });
}

}  // namespace lockstep::check
