// What a GPU gave for each seed, as a file of tab-separated values.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace lockstep::generator {

struct Record {
  uint64_t ptx_hash = 0;
  uint64_t output_hash = 0;

  bool operator==(const Record&) const = default;
};

using Recording = std::map<uint64_t, Record>;

Record make_record(std::string_view ptx, std::string_view output);

std::string format_recording(const Recording& recording);

/// Skips lines that start with '#'. Throws an Error that quotes a malformed one.
Recording parse_recording(const std::string& text);

}  // namespace lockstep::generator
