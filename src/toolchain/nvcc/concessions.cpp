#include "toolchain/nvcc/concessions.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/files.h"

namespace lockstep::toolchain {

bool Concessions::add_for(const plugin::Report& failure) {
  if (failure.needs_cxx17) return !std::exchange(raises_standard_, true);
  if (!std::ranges::includes(freed_names_, failure.taken_names)) {
    freed_names_.insert(failure.taken_names.begin(), failure.taken_names.end());
    write_file(header_, fmt::format("#undef {}\n", fmt::join(freed_names_, "\n#undef ")));
    return true;
  }
  return failure.needs_late_templates && !std::exchange(parses_templates_late_, true);
}

bool Concessions::add_for_host(const plugin::Report& failure) {
  // The device's pass has found those bodies good, so they call what is __device__ only under __CUDA_ARCH__.
  return (failure.failed_in_device_function && !std::exchange(overlooks_device_bodies_, true)) || add_for(failure);
}

void Concessions::apply(Command& pass) const {
  if (raises_standard_) append(pass, {"-std=gnu++17", "-Wno-dynamic-exception-spec"});
  // Until the prelude has been read, they are other names.
  for (const std::string& name : freed_names_) pass.push_back(fmt::format("-D{0}=__lockstep_{0}", name));
  if (!freed_names_.empty()) append(pass, {"-include", header_});
  if (parses_templates_late_) append(pass, {"-fdelayed-template-parsing", "-Wno-delayed-template-parsing-in-cxx20"});
  if (overlooks_device_bodies_ && std::ranges::count(pass, "--cuda-host-only") != 0)
    pass.emplace_back("-fgpu-defer-diag");
}

}  // namespace lockstep::toolchain
