#include "tools/compare/recording.h"

#include <fcntl.h>

#include <array>
#include <cstring>
#include <nlohmann/json.hpp>

#include "base/error.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace lockstep::compare {
namespace {

using Json = nlohmann::json;

constexpr std::string_view kTitle = "lockstep recording ";
constexpr unsigned kVersion = 1;

/// Comes before each step's bytes.
struct Frame {
  uint64_t size, checksum;
};

}  // namespace

void start_recording(const std::filesystem::path& path) { write_file(path, fmt::format("{}{}\n", kTitle, kVersion)); }

void append_step(const std::filesystem::path& path, const Step& step) {
  Json json = {{"action", step.action}, {"buffers", Json::array()}};
  if (step.exit_status) json["exit_status"] = *step.exit_status;
  for (const auto& [name, role, type, bytes] : step.buffers)
    json["buffers"].push_back({{"name", name}, {"role", role}, {"element_type", type}, {"bytes", Json::binary(bytes)}});
  std::string bytes(sizeof(Frame), '\0');
  Json::to_cbor(json, bytes);
  const Frame frame = {bytes.size() - sizeof frame, XXH3_64bits(&bytes[sizeof frame], bytes.size() - sizeof frame)};
  std::memcpy(bytes.data(), &frame, sizeof frame);
  const FileDescriptor file(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (!file.is_open() || !file.write_all(bytes))
    fail(Blame::User, "cannot write '{}': {}", path.native(), std::strerror(errno));
}

Reader::Reader(const std::filesystem::path& path) : path_(path), file_(path, std::ios::binary) {
  if (!file_) fail(Blame::User, "cannot read '{}': {}", path.native(), std::strerror(errno));
  std::array<char, kTitle.size()> title{};
  unsigned version = 0;
  if (!file_.read(title.data(), title.size()) || std::string_view(title.data(), title.size()) != kTitle ||
      !(file_ >> version))
    refuse("is not a recording");
  if (version != kVersion) refuse(fmt::format("has format {}, and this Lockstep reads format {}", version, kVersion));
  if (file_.get() != '\n') refuse("is damaged: its line ends were changed, so mark it as binary for git");
  left_ = std::filesystem::file_size(path) - file_.tellg();
}

Step Reader::next() {
  Frame frame{};
  if (!file_.read(reinterpret_cast<char*>(&frame), sizeof frame) || frame.size > left_ - sizeof frame)
    refuse("is damaged: it ends too soon");
  left_ -= sizeof frame + frame.size;
  std::vector<char> bytes(frame.size);
  if (!file_.read(bytes.data(), bytes.size()) || XXH3_64bits(bytes.data(), bytes.size()) != frame.checksum)
    refuse("is damaged: a checksum does not match");
  try {
    Json json = Json::from_cbor(bytes);
    Step step = {.action = json.at("action")};
    if (json.contains("exit_status")) step.exit_status = json["exit_status"].get<int>();
    for (Json& buffer : json.at("buffers"))
      step.buffers.push_back({buffer.at("name"), buffer.at("role"), buffer.at("element_type"),
                              std::move(buffer.at("bytes").get_binary())});
    return step;
  } catch (const Json::exception& error) {
    refuse(fmt::format("is damaged: {}", error.what()));
  }
}

void Reader::refuse(std::string_view problem) const { fail(Blame::User, "'{}' {}", path_.native(), problem); }

}  // namespace lockstep::compare
