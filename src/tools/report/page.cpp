#include "tools/report/page.h"

#include <fmt/format.h>

#include <cmath>

#include "tools/records/json.h"
#include "tools/report/profile_text.h"

namespace lockstep::report {
namespace {

// clang-format off
constexpr char kStyle[] = {
#embed "page/style.css"
, 0};
constexpr char kCheckScript[] = {
#embed "page/drawing.js"
,
#embed "page/findings.js"
, 0};
constexpr char kProfileScript[] = {
#embed "page/drawing.js"
,
#embed "page/times.js"
,
#embed "page/source.js"
,
#embed "page/launch.js"
,
#embed "page/charts.js"
,
#embed "page/main.js"
, 0};
// clang-format on

constexpr uint32_t kLinesAround = 3;
constexpr size_t kLongestLine = 400, kSpansDrawn = 2000;

/// The text of the lines that a page shows.
class Excerpts {
 public:
  explicit Excerpts(Sources& sources) : sources_(sources) {}

  void add(const std::string& file, uint32_t line, uint32_t around = kLinesAround) {
    const std::vector<std::string>& text = sources_.lines_of(file);
    for (uint32_t number = std::max(line, around + 1) - around; number <= line + around && number <= text.size();
         ++number) {
      files_[file][std::to_string(number)] = text[number - 1].substr(0, kLongestLine);
    }
  }

  /// By file and number.
  records::Json json() const { return files_; }

 private:
  Sources& sources_;
  std::map<std::string, std::map<std::string, std::string>> files_;
};

/// There may be very many spans, so each is a list of whole numbers: its kind, its name, its device, its stream, and in
/// nanoseconds its distance from the start of the last one and its length.
records::Json packed(const std::vector<records::Span>& timeline) {
  std::vector<std::string> names;
  records::Json spans = records::Json::array();
  int64_t last = 0;
  for (const records::Span& span : std::span(timeline).first(std::min(timeline.size(), kSpansDrawn))) {
    const size_t name = std::ranges::find(names, span.name) - names.begin();
    if (name == names.size()) names.push_back(span.name);
    const int64_t start = std::llround(span.start * 1e9);
    spans.push_back({static_cast<int>(span.kind), name, span.device, span.stream, start - std::exchange(last, start),
                     std::llround(span.seconds * 1e9)});
  }
  return {{"kinds", records::kSpanKindNames},
          {"names", names},
          {"spans", spans},
          {"is_cut", timeline.size() > kSpansDrawn}};
}

records::Json words_for_bounds() {
  records::Json words;
  for (int bound = 0; const std::string_view name : gpu::kBoundNames) words[name] = words_for(gpu::Bound{bound++});
  return words;
}

std::string assemble(std::string_view command, const char* script, const records::Json& data) {
  // With no `<` in it, nothing of the user's can end the element that holds it.
  std::string text;
  for (const char each : records::to_text(data)) each == '<' ? text += "\\u003c" : text += each;
  return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>Lockstep {}</title>
<style>{}</style>
<body>
<script type="application/json" id="data">{}</script>
<script>{}</script>
)",
                     command, kStyle, text, script);
}

}  // namespace

std::string make_page(const records::CheckReport& report, Sources& sources) {
  Excerpts excerpts(sources);
  for (const records::Finding& finding : report.findings) {
    for (const records::Note& note : finding.locations) excerpts.add(note.location.file, note.location.line);
  }
  return assemble("check", kCheckScript, {{"sources", excerpts.json()}, {"report", report}});
}

std::string make_page(const records::ProfileReport& profile, Sources& sources) {
  Excerpts excerpts(sources);
  for (const records::Kernel& kernel : profile.kernels) {
    for (const records::Line& line : kernel.lines) excerpts.add(line.place.file, line.place.line);
    if (!kernel.pictures) continue;
    for (const records::Picture& picture : *kernel.pictures) {
      for (const records::Picture::Buffer& buffer : picture.buffers) {
        if (buffer.allocated_at) excerpts.add(buffer.allocated_at->file, buffer.allocated_at->line, 0);
      }
    }
  }
  return assemble("profile", kProfileScript,
                  {{"launches", profile.launches.size()},
                   {"sources", excerpts.json()},
                   {"kernels", profile.kernels},
                   {"copies", profile.copies},
                   {"waste", profile.waste},
                   {"timeline", packed(profile.timeline)},
                   {"bounds", words_for_bounds()},
                   {"gpu", profile.gpu}});
}

}  // namespace lockstep::report
