#include "report/json.h"

#include <nlohmann/json.hpp>
#include <set>

#include "support/files.h"

namespace lockstep::report {

std::vector<Json> read_spool(const std::filesystem::path& folder) {
  const std::set<std::filesystem::path> files(std::filesystem::directory_iterator(folder), {});
  std::vector<Json> reports;
  for (const std::filesystem::path& file : files) {
    if (file.extension() == ".json") reports.push_back(Json::parse(read_file(file)));
  }
  return reports;
}

std::string to_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace lockstep::report
