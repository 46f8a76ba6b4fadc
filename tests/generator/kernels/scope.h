// What the generator knows at one point of a kernel, which decides what it may put there.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "generator/kernels/random.h"
#include "generator/kernels/tree.h"

namespace lockstep::generator {

/// Which threads agree on a value, or reach a statement together. Exited threads do not count.
enum class Level {
  Block,
  Warp,
  Masked,  ///< The lanes in Scope::members.
  Thread,
};

/// What one kernel may contain. The engine treats kernels without barriers or warp operations differently.
struct Features {
  bool barriers = false;
  bool warp_operations = false;
  bool slots = false;  ///< Threads exchange values through memory.
  bool locals = false;
  bool calls = false;
  bool atomics = false;
  bool gotos = false;
  bool exits = false;
  bool floats = false;
};

/// An array that starts `offset` bytes after the address in the register `base`.
struct Array {
  std::string base;
  std::string space;  ///< Such as ".global", or empty for generic addresses.
  uint32_t offset = 0;
  uint32_t stride = 0;
  bool narrow = false;  ///< Its addresses have 32 bits.
};

/// The state of one kernel's generation.
struct Plan {
  Random random;
  Setup setup;
  Features features;
  /// One slot for each thread of the block. The register `%slots_own` holds the address of this thread's.
  Array slots;
  int statements_left = 0;
  int last_scope = 0;

  uint32_t block_threads() const { return setup.block.volume(); }
  uint32_t grid_threads() const { return block_threads() * setup.grid.volume(); }

  /// Returns the offset of a part of the output that nothing else uses.
  uint32_t reserve_output(uint32_t bytes) {
    return std::exchange(setup.output_bytes, setup.output_bytes + (bytes + 15) / 16 * 16);
  }
};

/// An Index or Distinct expression.
struct Bounded {
  Node node;
  uint32_t max = 0;
};

/// A value that a loop around this point provides.
struct LoopValue {
  Node node;
  Level level = Level::Thread;
  uint32_t max = 0;  ///< For an Index or a Distinct.
};

/// A label that may be jumped to, as long as the threads of `level` all jump or all stay.
struct Target {
  std::string label;
  int scope = 0;
  Level level = Level::Thread;
};

/// How the threads use the slots between two barriers.
struct Phase {
  enum class Use {
    Own,        ///< Each reads and writes its own.
    ReadBlock,  ///< Each reads any.
    ReadWarp,   ///< Each reads those of its warp.
    Write,      ///< Each writes the slot that the template `detail` gives it.
    Update,     ///< Each changes any with the commutative atomic operation `detail`.
  };
  Use use = Use::Own;
  int scope = 0;
  std::string detail;
};

struct Scope {
  Plan* plan = nullptr;
  Level level = Level::Block;
  int depth = 0;
  bool in_device_function = false;
  bool has_variables = false;
  /// The exact mask of the lanes that are here, where warp operations are allowed.
  std::optional<Node> members;
  std::vector<LoopValue> loop_values;
  /// The scope of a loop that walks the input's words with the pointer `%a`.
  int cursor = 0;
  std::vector<Target> targets;
  Phase phase;

  Random& random() const { return plan->random; }
  const Features& features() const { return plan->features; }
  bool has_slots() const { return features().slots && !in_device_function; }

  /// The scope inside a construct whose condition has that level.
  Scope nested(Level condition) const {
    Scope inner = *this;
    ++inner.depth;
    inner.level = std::max(level, condition);
    if (inner.level == Level::Thread) inner.members.reset();
    return inner;
  }

  /// A jump out of masked code would leave the other lanes with a stale mask.
  void offer_target(std::string label, int scope) {
    if (level != Level::Masked) targets.push_back({std::move(label), scope, level});
  }
};

inline Node make(Kind kind, std::string text, std::vector<Node> children = {}) {
  return {.kind = kind, .text = std::move(text), .children = std::move(children)};
}

inline Node statement(std::string text, std::vector<Node> children = {}) {
  return make(Kind::Statement, std::move(text), std::move(children));
}

inline Node fixed(Node node) {
  node.fixed = true;
  return node;
}

inline Node opening(int scope, Node node) {
  node.opens = scope;
  return node;
}

inline Node needing(int scope, Node node) {
  node.needs = scope;
  return node;
}

}  // namespace lockstep::generator
