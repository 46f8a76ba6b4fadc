#include "generator/kernels/test_case.h"

#include <algorithm>
#include <cstring>
#include <sstream>

#include "base/error.h"
#include "generator/kernels/random.h"

namespace lockstep::generator {
namespace {

std::istringstream field(std::string_view ptx, std::string_view name) {
  const std::string prefix = fmt::format("// {}:", name);
  const size_t start = ptx.find(prefix);
  if (start == std::string_view::npos) fail(Blame::User, "the case has no '{}' line", prefix);
  const std::string_view rest = ptx.substr(start + prefix.size());
  return std::istringstream(std::string(rest.substr(0, rest.find('\n'))));
}

template <class... Values>
void read_field(std::string_view ptx, std::string_view name, Values&... values) {
  std::istringstream stream = field(ptx, name);
  if (!(stream >> ... >> values)) fail(Blame::User, "the case's '// {}:' line is malformed", name);
}

std::string random_bytes(uint64_t seed, size_t size) {
  Random random(seed);
  std::string bytes(size, '\0');
  for (size_t offset = 0; offset < size; offset += sizeof(uint64_t)) {
    const uint64_t bits = random.next();
    std::memcpy(&bytes[offset], &bits, std::min(sizeof bits, size - offset));
  }
  return bytes;
}

}  // namespace

std::string describe(const Setup& setup) {
  std::string text = fmt::format(
      "// grid: {} {} {}\n// block: {} {} {}\n// dynamic shared bytes: {}\n// output bytes: {}\n"
      "// input seed: {}\n// exact loads: {:d}\n// numbers:",
      setup.grid.x, setup.grid.y, setup.grid.z, setup.block.x, setup.block.y, setup.block.z, setup.dynamic_shared_bytes,
      setup.output_bytes, setup.input_seed, setup.exact_loads);
  for (const uint32_t number : setup.numbers) text += fmt::format(" {}", number);
  return text + '\n';
}

Setup parse_setup(std::string_view ptx) {
  Setup setup;
  read_field(ptx, "grid", setup.grid.x, setup.grid.y, setup.grid.z);
  read_field(ptx, "block", setup.block.x, setup.block.y, setup.block.z);
  read_field(ptx, "dynamic shared bytes", setup.dynamic_shared_bytes);
  read_field(ptx, "output bytes", setup.output_bytes);
  read_field(ptx, "input seed", setup.input_seed);
  read_field(ptx, "exact loads", setup.exact_loads);
  std::istringstream numbers = field(ptx, "numbers");
  for (uint32_t number = 0; numbers >> number;) setup.numbers.push_back(number);
  if (!numbers.eof()) fail(Blame::User, "the case's '// numbers:' line is malformed");
  if (setup.grid.volume() == 0 || setup.block.volume() == 0 || setup.block.volume() > 1024) {
    fail(Blame::User, "the case's grid must have a block, and its block from 1 to 1024 threads");
  }
  return setup;
}

std::string initial_input(const Setup& setup) { return random_bytes(setup.input_seed, kInputBytes); }

std::string initial_output(const Setup& setup) {
  std::string bytes = random_bytes(~setup.input_seed, setup.output_bytes);
  std::fill_n(bytes.begin(), std::min(kZeroedBytes, setup.output_bytes), '\0');
  return bytes;
}

}  // namespace lockstep::generator
