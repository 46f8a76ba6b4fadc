#include "compiler/ptx/scopes.h"

#include <charconv>

namespace lockstep::ptx {

void Scopes::close() {
  for (; bindings_.size() > starts_.back(); bindings_.pop_back()) *bindings_.back().entry = bindings_.back().shadowed;
  starts_.pop_back();
}

bool Scopes::bind(Table& table, std::string_view name, Symbol symbol, uint32_t count) {
  uint32_t& entry = table.try_emplace(name, kNone).first->second;
  if (entry != kNone && entry >= (starts_.empty() ? 0 : starts_.back())) return false;
  bindings_.push_back({symbol, count, entry, &entry});
  entry = bindings_.size() - 1;
  return true;
}

std::optional<Symbol> Scopes::find(std::string_view name) const {
  const auto innermost = [](const Table& table, std::string_view key) {
    const auto found = table.find(key);
    return found == table.end() ? kNone : found->second;
  };
  const uint32_t exact = innermost(names_, name);

  size_t prefix_size = name.size();
  while (prefix_size > 0 && name[prefix_size - 1] >= '0' && name[prefix_size - 1] <= '9') --prefix_size;
  uint32_t number = 0;
  if (std::from_chars(name.begin() + prefix_size, name.end(), number).ec == std::errc()) {
    uint32_t range = innermost(prefixes_, name.substr(0, prefix_size));
    while (range != kNone && number >= bindings_[range].count) range = bindings_[range].shadowed;
    if (range != kNone && (exact == kNone || range > exact)) {
      Symbol symbol = bindings_[range].symbol;
      symbol.index += number * symbol.elements * symbol.indices_per_element();
      return symbol;
    }
  }
  return exact == kNone ? std::nullopt : std::optional(bindings_[exact].symbol);
}

}  // namespace lockstep::ptx
