#include "toolchain/dialect/ptx_text.h"

#include <algorithm>
#include <iterator>
#include <unordered_map>

#include "abi/build_facts.h"
#include "base/error.h"

namespace lockstep::toolchain {
namespace {

/// After each `.loc`, clang writes its position again and then the calls that it is inlined at, with whole paths. That
/// can be four fifths of the text. Here a function's chains are numbered, as "// #7 @[ a.cu:9:2 ]" and then "// #7".
void append_with_numbered_chains(std::string& result, std::string_view ptx) {
  std::unordered_map<std::string_view, size_t> numbers;
  while (!ptx.empty()) {
    const std::string_view line = ptx.substr(0, std::min(ptx.find('\n'), ptx.size() - 1) + 1);
    ptx.remove_prefix(line.size());
    if (line == "{\n") numbers.clear();
    const size_t comment = line.starts_with("\t.loc\t") ? line.find(" // ") : std::string_view::npos;
    if (comment == std::string_view::npos) {
      result += line;
      continue;
    }
    result += line.substr(0, line.find_last_not_of(' ', comment) + 1);
    if (const size_t chain = line.find(" @[ ", comment); chain == std::string_view::npos) {
      result += '\n';
    } else {
      const auto [entry, is_new] = numbers.try_emplace(line.substr(chain), numbers.size());
      fmt::format_to(std::back_inserter(result), " // #{}{}", entry->second, is_new ? entry->first : "\n");
    }
  }
}

}  // namespace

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
  append_with_numbered_chains(result, ptx.substr(header_end));
  return result;
}

}  // namespace lockstep::toolchain
