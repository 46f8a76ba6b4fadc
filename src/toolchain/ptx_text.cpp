#include "toolchain/ptx_text.h"

#include <cxxabi.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <sstream>

#include "abi/marks.h"

namespace lockstep::toolchain {
namespace {

constexpr std::array kDeviceServices = {"vprintf", "malloc", "free", "__assertfail"};

bool lacks_rounding(std::string_view instruction) {
  if (!instruction.starts_with("add.") && !instruction.starts_with("sub.") && !instruction.starts_with("mul."))
    return false;
  // A rounding mode would come first, and an integer type starts otherwise.
  const std::string_view modifiers = instruction.substr(instruction.find('.'));
  return modifiers.starts_with(".f") || modifiers.starts_with(".bf16");
}

/// The name in ".extern .func (.param .b32 result) NAME" or ".extern .global .align 4 .b8 NAME[16];".
std::string declared_name(std::string declaration) {
  declaration.erase(std::min(declaration.find_first_of("[;", declaration.find(')') + 1), declaration.size()));
  declaration.erase(declaration.find_last_not_of("() \t") + 1);
  return declaration.substr(declaration.find_last_of(") \t") + 1);
}

std::string demangled(const std::string& name) {
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, decltype(&std::free)> text(
      __cxxabiv1::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), &std::free);
  return text ? text.get() : name;
}

}  // namespace

std::string finish_ptx(std::string_view ptx, const Options& options) {
  std::string result;
  if (options.relocatable)
    result = std::string(find_undefined_symbol(ptx) ? abi::kImportingMark : abi::kRelocatableMark) + '\n';
  std::istringstream lines{std::string(ptx)};
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('\t') && lacks_rounding(std::string_view(line).substr(1))) line.insert(line.find('.'), ".rn");
    constexpr std::string_view kGlobal = ".global ";
    if (line.starts_with('.') && line.find(abi::kManagedTag) < line.find('=') &&
        line.find(kGlobal) < line.find(abi::kManagedTag)) {
      line.insert(line.find(kGlobal) + kGlobal.size(), ".attribute(.managed) ");
    }
    result += line + '\n';
  }
  if (options.purpose == Purpose::Check) result += std::string(abi::kCheckBuildMark) + '\n';
  return result + std::string(abi::kArchitectureMark) + std::to_string(options.architecture_or_default()) + '\n';
}

std::vector<std::string> exported_variables(std::string_view ptx) {
  std::vector<std::string> names;
  std::istringstream lines{std::string(ptx)};
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(".visible .global ") && !line.starts_with(".visible .const ")) continue;
    names.push_back(declared_name(line.substr(0, line.find('='))));
  }
  return names;
}

std::optional<std::string> find_undefined_symbol(std::string_view ptx) {
  std::istringstream lines{std::string(ptx)};
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(".extern ") || line.starts_with(".extern .shared")) continue;
    const std::string name = declared_name(line);
    if (name.starts_with(abi::kMarkPrefix)) continue;
    if (std::ranges::find(kDeviceServices, name) == kDeviceServices.end()) return demangled(name);
  }
  return std::nullopt;
}

}  // namespace lockstep::toolchain
