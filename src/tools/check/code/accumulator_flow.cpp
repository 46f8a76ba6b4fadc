#include "tools/check/code/accumulator_flow.h"

#include <algorithm>
#include <set>
#include <utility>

namespace lockstep::check {
namespace {

bool multiplies(const ptx::Instruction& instruction) { return instruction.opcode.starts_with("wgmma.mma_async"); }

/// Also as a compiler packs a struct into integers.
bool moves_bits(const ptx::Instruction& instruction) {
  const std::string_view name = instruction.name();
  if (name == "cvt") return !instruction.has("f16") && !instruction.has(".f32");
  return name == "mov" || name == "shl" || name == "shr" || name == "or" || name == "prmt";
}

/// Follows one register of a product's results along all paths.
class Tracer {
 public:
  /// How many commits there have been since the product, up to a limit, unless it has ended.
  using Age = uint32_t;
  static constexpr Age kOldest = 8, kEnded = kOldest + 1;

  struct Use {
    Position position;
    Age age;
  };

  /// Unless it is to go on after the wait, it stops once it has come to each reader of the register.
  Tracer(const Flow& flow, bool passes_wait) : flow_(flow), passes_wait_(passes_wait) {}

  void trace(uint32_t index, Position from, Age age) {
    if (!started_.emplace(index, from, age).second) return;
    std::set<Position> readers, unseen;
    for (const Position reader : flow_.readers_of(index)) {
      if (!multiplies(flow_.at(reader))) readers.insert(reader), unseen.insert(reader);
    }
    std::set<std::pair<Position, Age>> seen;
    std::vector<Use> queue = {{from, age}};
    for (size_t done = 0; done < queue.size() && (passes_wait_ || !unseen.empty()); ++done) {
      for (const Position next : flow_.successors(queue[done].position)) {
        const Age now = age_after(next, queue[done].age);
        if ((now == kEnded && !passes_wait_) || !seen.emplace(next, now).second) continue;
        if (readers.contains(next)) unseen.erase(next), use(next, now);
        if (!std::ranges::count(flow_.results(next), index) && flow_.at(next).name() != "call")
          queue.push_back({next, now});
      }
    }
  }

  std::vector<Use> uses;

 private:
  Age age_after(Position position, Age age) const {
    const std::string_view opcode = flow_.at(position).opcode;
    if (opcode.starts_with("wgmma.commit_group") && age < kOldest) return age + 1;
    const bool waits = opcode.starts_with("wgmma.wait_group");
    return waits && (age == kOldest || age > flow_.operands(position).front().value) ? kEnded : age;
  }

  void use(Position position, Age age) {
    if (!moves_bits(flow_.at(position))) return uses.push_back({position, age});
    for (const uint32_t result : flow_.results(position)) trace(result, position, age);
  }

  const Flow& flow_;
  const bool passes_wait_;
  std::set<std::tuple<uint32_t, Position, Age>> started_;
};

}  // namespace

ValueUses uses_before_wait(const Flow& flow, Position position) {
  // Several instructions may share a line.
  while (!multiplies(flow.at(position))) ++position;
  ValueUses found;
  bool is_decided = false;
  for (const uint32_t result : flow.results(position)) {
    Tracer early(flow, /*passes_wait=*/false);
    early.trace(result, position, 0);
    for (const Tracer::Use& use : early.uses) {
      if (flow.at(use.position).name() == "st") {
        found.stores.push_back(use.position);
      } else if (!std::exchange(is_decided, true)) {
        Tracer all(flow, /*passes_wait=*/true);
        all.trace(result, position, 0);
        const auto is_safe = [&](Tracer::Use other) {
          return other.position == use.position && other.age == Tracer::kEnded;
        };
        if (std::ranges::none_of(all.uses, is_safe)) found.computation = use.position;
      }
    }
  }
  return found;
}

ValueUses uses_of_load(const Flow& flow, Position load) {
  ValueUses found;
  for (const Position use : flow.uses(load, [&](Position each) { return moves_bits(flow.at(each)); })) {
    const ptx::Instruction& instruction = flow.at(use);
    if (multiplies(instruction) && std::ranges::count(flow.sources(flow.operands(use).front()), load))
      return {.accumulates = true};
    if (instruction.name() == "st") {
      found.stores.push_back(use);
    } else if (!moves_bits(instruction)) {
      found.computation = use;
    }
  }
  return found;
}

bool stores_computed_value(const Flow& flow, Position store) {
  if (flow.at(store).name() != "st") return false;
  return std::ranges::any_of(flow.sources(flow.operands(store)[1]), [&](Position source) {
    const ptx::Instruction& instruction = flow.at(source);
    return instruction.name() != "ld" && !multiplies(instruction) && !moves_bits(instruction);
  });
}

}  // namespace lockstep::check
