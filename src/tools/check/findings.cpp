#include "tools/check/findings.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "abi/finding_kinds.h"
#include "base/percent.h"
#include "tools/observe/spool.h"

namespace lockstep::check {
namespace {

using Json = nlohmann::ordered_json;

Json describe(const Note& note) {
  Json json = {{"file", percent_encoded(note.location.file)},
               {"line", note.location.line},
               {"column", note.location.column},
               {"label", note.label}};
  if (!note.kernel.empty()) json["kernel"] = note.kernel;
  if (note.block) json["block"] = {note.block->x, note.block->y, note.block->z};
  if (note.thread) json["thread"] = {note.thread->x, note.thread->y, note.thread->z};
  return json;
}

}  // namespace

void Findings::add(const Key& key, const std::function<Finding()>& describe, uint64_t count) {
  Finding*& finding = by_key_[key];
  bool is_new = false;
  if (!finding) {
    Finding described = describe();
    std::vector<observe::Location> lines(described.identifying_notes);
    for (size_t index = 0; index < lines.size(); ++index) {
      lines[index] = {described.notes[index].location.file, described.notes[index].location.line};
    }
    std::ranges::sort(lines);
    Finding*& same = by_lines_[{described.kind, lines}];
    is_new = !same;
    if (is_new) same = &findings_.emplace_back(std::move(described));
    finding = same;
  }
  finding->count += count;
  if (is_new) save();
}

void Findings::save(bool finished) const {
  Json list = Json::array();
  for (const Finding& finding : findings_) {
    Json& json = list.emplace_back(Json{{"kind", abi::kFindingKinds[static_cast<size_t>(finding.kind)]},
                                        {"message", finding.message},
                                        {"cause", finding.cause},
                                        {"count", finding.count}});
    for (const Note& note : finding.notes) json["locations"].push_back(describe(note));
  }
  const Json report = {{"findings", list}, {"finished", finished}, {"ordinary_build", has_ordinary_build_}};
  observe::spool(report.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace lockstep::check
