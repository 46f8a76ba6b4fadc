// What the plugin has learned of a source, for the command that ran clang.
#pragma once

#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <vector>

namespace lockstep::plugin {

/// A symbol of device code that other files may name, or that this one needs from another.
struct Symbol {
  std::string name;
  /// As the source spells it.
  std::string demangled;
  enum Kind { Function, Kernel, Variable } kind = Function;
  enum Linkage { Visible, Weak, External } linkage = Visible;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Symbol, name, demangled, kind, linkage)

struct Report {
  std::vector<Symbol> symbols;
  /// What nvcc would say of the source, each ready to be printed.
  std::vector<std::string> objections;
  /// clang objected that a kernel launches another, or calls the runtime API.
  bool needs_device_runtime = false;
  /// A header is missing, or the first error is in one.
  bool failed_in_include = false;
  /// The first error is in the body of a function that is not for the host.
  bool failed_in_device_function = false;
  /// clang objected to a template's body that nvcc would not have looked at yet.
  bool needs_late_templates = false;
  /// Thrust, CUB or libcu++ was included under an older standard.
  bool needs_cxx17 = false;
  /// Names that the program declares and nvcc leaves free, but that our headers have taken.
  std::set<std::string> taken_names;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report, symbols, objections, needs_device_runtime, failed_in_include,
                                   failed_in_device_function, needs_late_templates, needs_cxx17, taken_names)

/// Inside clang, the one that is being made. It goes as JSON to the file that the plugin's argument `report` names.
Report& report();

}  // namespace lockstep::plugin
