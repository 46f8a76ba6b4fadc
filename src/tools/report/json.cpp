#include "tools/report/json.h"

#include <nlohmann/json.hpp>
#include <set>

#include "base/files.h"
#include "base/percent.h"

namespace lockstep::report {
namespace {

void decode_file_names(Json& json) {
  if (json.is_object() && json.contains("file")) json["file"] = percent_decoded(json["file"].get<std::string>());
  for (Json& part : json) {
    if (part.is_structured()) decode_file_names(part);
  }
}

}  // namespace

std::vector<Json> read_spool(const std::filesystem::path& folder) {
  const std::set<std::filesystem::path> files(std::filesystem::directory_iterator(folder), {});
  std::vector<Json> reports;
  for (const std::filesystem::path& file : files) {
    if (file.extension() == ".json") decode_file_names(reports.emplace_back(Json::parse(read_file(file))));
  }
  return reports;
}

std::string to_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace lockstep::report
