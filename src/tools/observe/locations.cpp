#include "tools/observe/locations.h"

#include <llvm/Demangle/Demangle.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "abi/library_files.h"
#include "compiler/ptx/source_positions.h"

namespace lockstep::observe {

Location locate(const ptx::Module& module, const ptx::Function& function, const ptx::Instruction& instruction) {
  // The compiler gives line 0 to code that it has moved, for which the code before it is the best guess.
  for (uint32_t index = instruction.location; index != ptx::kNone; --index) {
    auto positions = ptx::source_positions(module, function, index);
    auto found = std::ranges::find_if_not(positions, abi::is_library_file, &ptx::SourcePosition::file);
    if (found == positions.end()) found = positions.begin();
    if (found != positions.end() && found->line != 0) return {std::string(found->file), found->line, found->column};
  }
  return {"<ptx>", instruction.line};
}

SiteLocator::SiteLocator(const ptx::Module& module) : module_(module) {
  for (const ptx::Function& function : module.functions) {
    if (!function.instructions.empty()) functions_.push_back(&function);
  }
  std::ranges::sort(functions_, {}, [](const ptx::Function* each) { return each->instructions.back().line; });
}

std::pair<const ptx::Function*, size_t> SiteLocator::find(uint32_t site) const {
  const auto function = std::ranges::lower_bound(
      functions_, site, {}, [](const ptx::Function* each) { return each->instructions.back().line; });
  if (function == functions_.end()) return {};
  const std::vector<ptx::Instruction>& instructions = (*function)->instructions;
  return {*function, std::ranges::lower_bound(instructions, site, {}, &ptx::Instruction::line) - instructions.begin()};
}

Location SiteLocator::locate(uint32_t site) const {
  const auto [function, position] = find(site);
  return function ? observe::locate(module_, *function, function->instructions[position]) : Location{"<ptx>", site};
}

std::string short_name(const std::string& symbol) {
  llvm::ItaniumPartialDemangler demangler;
  if (!symbol.starts_with("_Z") || demangler.partialDemangle(symbol.c_str())) return symbol;
  const bool is_function = demangler.isFunction();
  const std::unique_ptr<char, decltype(&std::free)> text(
      is_function ? demangler.getFunctionName(nullptr, nullptr) : demangler.finishDemangle(nullptr, nullptr),
      &std::free);
  std::string name = text.get();
  for (size_t tag; (tag = name.find("[abi:")) != std::string::npos;) name.erase(tag, name.find(']', tag) + 1 - tag);
  if (!is_function) return name.substr(name.rfind(':') + 1);
  constexpr size_t kLongest = 80;
  return name.size() > kLongest ? name.substr(0, name.find('<')) + "<...>" : name;
}

}  // namespace lockstep::observe
