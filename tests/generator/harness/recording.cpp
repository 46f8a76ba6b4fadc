#include "generator/harness/recording.h"

#include <xxhash.h>

#include <sstream>

#include "base/error.h"

namespace lockstep::generator {

Record make_record(std::string_view ptx, std::string_view output) {
  return {XXH3_64bits(ptx.data(), ptx.size()), XXH3_64bits(output.data(), output.size())};
}

std::string format_recording(const Recording& recording) {
  std::string text = "# seed\tXXH3 of the PTX\tXXH3 of the output\n";
  for (const auto& [seed, record] : recording) {
    text += fmt::format("{}\t{:016x}\t{:016x}\n", seed, record.ptx_hash, record.output_hash);
  }
  return text;
}

Recording parse_recording(const std::string& text) {
  Recording recording;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines >> std::ws, line);) {
    if (line.starts_with('#')) continue;
    uint64_t seed = 0;
    Record record;
    if (!(std::istringstream(line) >> seed >> std::hex >> record.ptx_hash >> record.output_hash)) {
      fail(Blame::User, "a recording's line must hold a seed and two hashes, not '{}'", line);
    }
    recording[seed] = record;
  }
  return recording;
}

}  // namespace lockstep::generator
