#include "compiler/ptx/liveness.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "compiler/ptx/stretches.h"

namespace lockstep::ptx {
namespace {

bool writes_first_operand(const Instruction& instruction, const Operand& first) {
  const std::string_view name = instruction.name();
  if (name == "call") return first.kind == OperandKind::List;
  if (name == "bar" || name == "barrier") return instruction.has(".red");
  return first.kind != OperandKind::Address && name != "brx" && name != "nanosleep" && name != "stackrestore";
}

}  // namespace

Liveness::Liveness(const Function& function) : function_(function) {
  find_accesses();
  find_blocks();
}

void Liveness::find_accesses() {
  std::unordered_map<uint32_t, uint32_t> numbers;
  const auto add = [&](const auto& add_parts, std::span<const Operand> operands) -> void {
    for (const Operand& operand : operands) {
      add_parts(add_parts, function_.operands_in(operand.parts));
      if (operand.kind != OperandKind::Register) continue;
      const auto [entry, is_new] = numbers.try_emplace(operand.index, declared_.size());
      if (is_new)
        declared_.push_back({entry->second, operand.type == Type::Pred ? 0 : (bits_of(operand.type) + 31) / 32});
      accesses_.push_back(entry->second);
    }
  };
  for (const Instruction& instruction : function_.instructions) {
    const std::span<const Operand> operands = function_.operands_in(instruction.operands);
    const size_t results = !operands.empty() && writes_first_operand(instruction, operands.front()) ? 1 : 0;
    // `wgmma` adds to its result.
    const size_t first_source = instruction.name() == "wgmma" ? 0 : results;
    for (const std::span<const Operand> group : {operands.first(results), operands.subspan(first_source)}) {
      add(add, group);
      bounds_.push_back(accesses_.size());
    }
  }
  write_counts_.resize(declared_.size());
  for (uint32_t position = 0; position < function_.instructions.size(); ++position) {
    for (const uint32_t number : writes(position)) ++write_counts_[number];
  }
}

void Liveness::find_blocks() {
  const uint32_t size = function_.instructions.size();
  const std::vector<bool> starts = stretch_starts(function_);
  std::vector<uint32_t> block_at(size);
  for (uint32_t position = 0; position < size; ++position) {
    if (starts[position]) blocks_.push_back({.first = position});
    blocks_.back().end = position + 1;
    block_at[position] = blocks_.size() - 1;
  }
  // Many jumps may share a list of targets, and one edge to each is enough for an estimate.
  std::vector<bool> listed(function_.labels.size());
  for (uint32_t block = 0; block < blocks_.size(); ++block) {
    const auto go_to = [&](uint32_t position) {
      if (position < size) blocks_[block_at[position]].predecessors.push_back(block);
    };
    const Instruction& last = function_.instructions[blocks_[block].end - 1];
    const std::string_view name = last.name();
    const bool jumps = name == "bra" || name == "brx";
    if (last.guard != kNone || (!jumps && name != "ret" && name != "exit" && name != "trap")) go_to(blocks_[block].end);
    for (const Operand& operand : function_.operands_in(last.operands)) {
      if (!jumps || operand.kind != OperandKind::Label) continue;
      const Label& label = function_.labels[operand.index];
      if (label.kind == Label::Kind::Position) go_to(label.position);
      if (listed[operand.index]) continue;
      listed[operand.index] = true;
      for (const Operand& target : function_.operands_in(label.targets)) {
        if (target.kind == OperandKind::Label) go_to(function_.labels[target.index].position);
      }
    }
  }
}

bool Liveness::overwrites(uint32_t position, uint32_t number) const {
  return function_.instructions[position].guard == kNone || is_written_once(number);
}

std::vector<std::vector<uint32_t>> Liveness::live_at_ends(std::span<const Storage> storage, uint32_t enough) const {
  // For each holder, the blocks that read it before they write it, and those that write it.
  std::vector<std::vector<uint32_t>> reading(storage.size()), writing(storage.size());
  const auto ends_with = [](const std::vector<uint32_t>& list, uint32_t block) {
    return !list.empty() && list.back() == block;
  };
  for (uint32_t block = 0; block < blocks_.size(); ++block) {
    for (uint32_t position = blocks_[block].first; position < blocks_[block].end; ++position) {
      for (const uint32_t number : reads(position)) {
        const uint32_t holder = storage[number].holder;
        if (storage[holder].words != 0 && !ends_with(writing[holder], block) && !ends_with(reading[holder], block))
          reading[holder].push_back(block);
      }
      for (const uint32_t number : writes(position)) {
        if (overwrites(position, number) && !ends_with(writing[number], block)) writing[number].push_back(block);
      }
    }
  }

  std::vector<std::vector<uint32_t>> live(blocks_.size());
  // The last holder for which the search does not go on through the block.
  std::vector<uint32_t> closed(blocks_.size(), kNone);
  for (uint32_t holder = 0; holder < storage.size(); ++holder) {
    std::vector<uint32_t>& waiting = reading[holder];
    for (const uint32_t block : waiting) closed[block] = holder;
    for (const uint32_t block : writing[holder]) closed[block] = holder;
    while (!waiting.empty()) {
      const uint32_t block = waiting.back();
      waiting.pop_back();
      for (const uint32_t before : blocks_[block].predecessors) {
        if (ends_with(live[before], holder)) continue;
        live[before].push_back(holder);
        if (live[before].size() > enough) return live;
        if (std::exchange(closed[before], holder) != holder) waiting.push_back(before);
      }
    }
  }
  return live;
}

std::vector<uint32_t> Liveness::live_words(std::span<const Storage> storage, uint32_t enough) const {
  const std::vector<std::vector<uint32_t>> at_ends = live_at_ends(storage, enough);
  std::vector<uint32_t> after(function_.instructions.size());
  std::vector<uint32_t> live_in(storage.size(), kNone);
  for (uint32_t block = 0; block < blocks_.size(); ++block) {
    uint32_t words = 0;
    const auto need = [&](uint32_t holder) {
      if (std::exchange(live_in[holder], block) != block) words += storage[holder].words;
    };
    std::ranges::for_each(at_ends[block], need);
    for (uint32_t position = blocks_[block].end; position-- > blocks_[block].first;) {
      after[position] = words;
      for (const uint32_t number : writes(position)) {
        if (overwrites(position, number) && std::exchange(live_in[number], kNone) == block)
          words -= storage[number].words;
      }
      for (const uint32_t number : reads(position)) need(storage[number].holder);
    }
  }
  return after;
}

}  // namespace lockstep::ptx
