// The many ways to compute the address of an array's element.
#pragma once

#include "generator/kernels/scope.h"

namespace lockstep::generator {

/// The start of a template that accesses memory. It uses the registers numbered 0 and 1.
struct Place {
  std::string setup;
  std::vector<Node> operands;
  std::string address;
  std::string space;
  bool guarded = false;  ///< The address is wild unless $p0 is true.
  int needs = 0;
};

/// One of the elements from 0 to `index.max`, if any. Different indices give different elements.
Place element(const Scope& scope, const Array& array, const Bounded& index);

/// The element at any Word, guarded against those from `count` up.
Place guarded_element(const Scope& scope, const Array& array, Node index, uint32_t count);

/// Exactly the element at the index.
Place plain_element(const Scope& scope, const Array& array, Node index);

}  // namespace lockstep::generator
