#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/ptx/syntax.h"

namespace lockstep::ptx {

/// What a name stands for.
struct Symbol {
  /// Register, Variable or Function.
  OperandKind kind = OperandKind::Register;
  uint32_t index = 0;
  Type type = Type::B32;
  /// More than one for a vector register.
  uint32_t elements = 1;

  uint32_t indices_per_element() const { return type == Type::B128 ? 2 : 1; }
};

/// The names visible at the parser's position.
class Scopes {
 public:
  void open() { starts_.push_back(bindings_.size()); }
  void close();
  size_t depth() const { return starts_.size(); }

  /// False if the innermost scope already has the name.
  bool declare(std::string_view name, Symbol symbol) { return bind(names_, name, symbol, 0); }

  /// Declares the registers `prefix<count>`, in constant time.
  bool declare_numbered(std::string_view prefix, uint32_t count, Symbol first) {
    return bind(prefixes_, prefix, first, count);
  }

  std::optional<Symbol> find(std::string_view name) const;

 private:
  /// From a name to its innermost binding, or to kNone.
  using Table = std::unordered_map<std::string_view, uint32_t>;

  struct Binding {
    Symbol symbol;
    uint32_t count;
    uint32_t shadowed;
    uint32_t* entry;
  };

  bool bind(Table& table, std::string_view name, Symbol symbol, uint32_t count);

  Table names_;
  Table prefixes_;
  std::vector<Binding> bindings_;
  std::vector<uint32_t> starts_;
};

}  // namespace lockstep::ptx
