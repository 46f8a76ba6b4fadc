// A generated kernel as a tree of PTX templates.
//
// The printer and the shrinker know no instruction. Whatever keeps a kernel defined (a mask on an index, a pair of
// barriers, a loop's counter) lies within one template, so every edit that the kinds below allow keeps it defined.
#pragma once

#include <string>
#include <vector>

#include "generator/kernels/test_case.h"

namespace lockstep::generator {

enum class Kind {
  // Expressions. Each may give way to an operand of its own kind, and the first five to zero.
  Word,      ///< Any 32 bits. May also give way to an Index or Distinct operand.
  Wide,      ///< Any 64 bits.
  Real,      ///< An f32, whose NaNs never show their payload.
  Flag,      ///< A predicate.
  Index,     ///< 32 bits, with a known maximum that also holds for its Index operands.
  Distinct,  ///< Like an Index, but no two threads have the same value.
  Pointer,   ///< The generic address of 16 aligned bytes that only this thread uses.

  Statement,   ///< May be dropped, or give way to one of its blocks.
  Block,       ///< A sequence of statements.
  Definition,  ///< Sets up `name`. Printed only if something after it mentions that name.
  Function,    ///< Its text is the signature of `name`. Its children are definitions, then one statement.
};

/// `text` is PTX whose lines end at a semicolon or a newline, with these placeholders:
///   $0                     an expression's result. An expression without it is itself an operand, such as `%v0`.
///   $1 to $9               the children. Each is printed just before the first line that mentions it.
///   $r0, $d0, $p0, $L0...  32-bit, 64-bit and predicate registers, and labels, that are this node's own.
/// What a node shares with its descendants ends in the number of the scope that it opens: `%i7`, `BREAK7`.
struct Node {
  Kind kind = Kind::Block;
  std::string text;
  std::vector<Node> children;
  std::string name;
  int opens = 0;
  int needs = 0;       ///< The scope that this node must stay inside, if not 0.
  bool fixed = false;  ///< The shrinker neither replaces it nor moves it up, but may edit its children.
};

struct Kernel {
  Setup setup;
  std::string declarations;
  Node entry;
};

/// The kernel as a case's file.
std::string print(const Kernel& kernel);

}  // namespace lockstep::generator
