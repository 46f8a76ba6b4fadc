#include "compiler/ir/names.h"

#include <llvm/Demangle/Demangle.h>

#include <cstdlib>
#include <memory>

#include "base/demangle.h"

namespace lockstep::ir {

std::string readable_name(std::string_view symbol) {
  constexpr size_t kLongest = 200;
  const std::string mangled(symbol);
  // The C++ library gives up on a symbol of over a thousand characters, and returns it as it is.
  std::string whole = demangle(mangled);
  llvm::ItaniumPartialDemangler parts;
  if (whole.size() <= kLongest || parts.partialDemangle(mangled.c_str()) || !parts.isFunction()) return whole;
  const std::unique_ptr<char, decltype(&std::free)> text(parts.getFunctionName(nullptr, nullptr), std::free);
  const std::string name = text.get();
  return name.size() <= kLongest || name.find('<') == std::string::npos ? name
                                                                        : name.substr(0, name.find('<')) + "<...>";
}

}  // namespace lockstep::ir
