#include "toolchain/dialect/ptx_text.h"

#include "abi/build_facts.h"
#include "base/error.h"

namespace lockstep::toolchain {

std::string finish_ptx(std::string_view ptx, const Options& options, bool has_imports) {
  const abi::BuildFacts facts = {.architecture = static_cast<uint32_t>(options.architecture_or_default()),
                                 .relocatable = options.relocatable,
                                 .imports = options.relocatable && has_imports,
                                 .checked = is_checked(options.purpose),
                                 .max_registers = options.max_registers.value_or(0)};
  const size_t header_end = ptx.find('\n', ptx.find(".address_size"));
  if (header_end == std::string_view::npos) fail(Blame::Bug, "clang's PTX has no header");
  std::string result(ptx.substr(0, header_end));
  for (const auto& [name, field] : abi::kBuildFacts) {
    if (facts.*field != 0) result += fmt::format("\n.global .u32 {} = {};", name, facts.*field);
  }
  return result.append(ptx.substr(header_end));
}

}  // namespace lockstep::toolchain
