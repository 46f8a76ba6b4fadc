#include "tools/report/page.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace lockstep::report {
namespace {

// clang-format off
constexpr char kStyle[] = {
#embed "page/style.css"
, 0};
constexpr char kScript[] = {
#embed "page/drawing.js"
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
constexpr size_t kLongestLine = 400;

/// The text of the lines that kernels ran or that allocated their memory, with a few around them, by file and number.
Json excerpts(const Json& kernels, Sources& sources) {
  std::map<std::string, std::map<std::string, std::string>> files;
  const auto add = [&](const Json& place, uint32_t around) {
    if (!place.contains("file")) return;
    const std::vector<std::string>& text = sources.lines_of(place["file"]);
    const uint32_t line = place["line"];
    for (uint32_t number = std::max(line, around + 1) - around; number <= line + around && number <= text.size();
         ++number) {
      files[place["file"]][std::to_string(number)] = text[number - 1].substr(0, kLongestLine);
    }
  };
  for (const Json& kernel : kernels) {
    for (const Json& line : kernel["lines"]) add(line, kLinesAround);
    for (const Json& picture : kernel["pictures"]) {
      for (const Json& buffer : picture["buffers"]) add(buffer, 0);
    }
  }
  return files;
}

}  // namespace

std::string make_page(const Json& profile, Sources& sources) {
  Json data = {{"launches", profile["launches"].size()}, {"sources", excerpts(profile["kernels"], sources)}};
  for (const char* key : {"kernels", "copies", "waste", "gpu"}) data[key] = profile[key];
  // With no `<` in it, nothing of the user's can end the element that holds it.
  std::string text;
  for (const char each : to_text(data)) each == '<' ? text += "\\u003c" : text += each;
  return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>Lockstep profile</title>
<style>{}</style>
<body>
<script type="application/json" id="data">{}</script>
<script>{}</script>
)",
                     kStyle, text, kScript);
}

}  // namespace lockstep::report
