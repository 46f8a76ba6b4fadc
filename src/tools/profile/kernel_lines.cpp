#include "tools/profile/kernel_lines.h"

#include <algorithm>
#include <array>

#include "compiler/ptx/stretches.h"
#include "tools/profile/machine/products.h"

namespace lockstep::profile {
namespace {

unsigned operations_in(std::string_view opcode) {
  static constexpr auto kSingle = std::to_array<std::string_view>(
      {"add", "sub", "mul", "div", "rcp", "sqrt", "rsqrt", "sin", "cos", "ex2", "lg2", "tanh", "min", "max"});
  const std::string_view name = opcode.substr(0, opcode.find('.'));
  return name == "fma" || name == "mad" ? 2 : std::ranges::count(kSingle, name);
}

}  // namespace

uint32_t KernelLines::number(observe::Location location) {
  location.column = 0;
  const auto [entry, is_new] = numbers_.try_emplace(location, locations_.size());
  if (is_new) locations_.push_back(std::move(location));
  return entry->second;
}

uint32_t KernelLines::line_of(uint32_t site) {
  const auto [entry, is_new] = lines_.try_emplace(site);
  if (is_new) entry->second = number(locator_.locate(site));
  return entry->second;
}

const std::vector<KernelLines::Work>& KernelLines::work_from(uint32_t site) {
  const auto [entry, is_new] = stretches_.try_emplace(site);
  std::vector<Work>& works = entry->second;
  if (!is_new) return works;
  auto [function, position] = locator_.find(site);
  std::vector<bool>& starts = stretch_starts_[function];
  if (starts.empty()) starts = ptx::stretch_starts(*function);
  // Inline assembly may have several instructions on the line.
  const auto is_on_line = [&](size_t at) {
    return at < function->instructions.size() && function->instructions[at].line == site;
  };
  while (!starts[position] && is_on_line(position + 1)) ++position;
  do {
    const ptx::Instruction& instruction = function->instructions[position];
    const uint32_t line = number(observe::locate(program_->syntax(), *function, instruction));
    if (works.empty() || works.back().line != line) works.push_back({line});
    ++works.back().instructions;
    const std::string_view opcode = instruction.opcode;
    const unsigned operations =
        is_product(instruction) ? 2 * multiply_adds(instruction) / abi::kWarpSize : operations_in(opcode);
    const bool has_floats = is_product(instruction) ? instruction.has(".f32") || instruction.has(".f16")
                                                    : opcode.ends_with(".f32") || opcode.ends_with("f16");
    if (opcode.ends_with(".f64")) works.back().double_operations += operations;
    if (has_floats) works.back().float_operations += operations;
    if (opcode.ends_with("f16x2")) works.back().float_operations += 2 * operations;
    ++position;
  } while (position < function->instructions.size() && !starts[position]);
  return works;
}

}  // namespace lockstep::profile
