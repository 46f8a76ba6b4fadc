#include "tools/records/profile.h"

#include <map>

namespace lockstep::records {

void Profile::rename_files(const Rename& rename) {
  // There are few files, and may be very many lines.
  std::map<std::string, std::string> known;
  const auto visit = [&](Place& place) {
    const auto [entry, is_new] = known.try_emplace(place.file);
    if (is_new) entry->second = rename(place.file);
    place.file = entry->second;
  };
  for (Launch& launch : launches) {
    visit(launch.launched_at);
    for (Line& line : launch.lines) visit(line.place);
  }
  for (Kernel& kernel : kernels) {
    for (Line& line : kernel.lines) visit(line.place);
    for (Shape& shape : kernel.shapes) visit(shape.launched_at);
    for (Saving& saving : kernel.savings) visit(saving.place);
    if (!kernel.pictures) continue;
    for (Picture& picture : *kernel.pictures) {
      for (Picture::Buffer& buffer : picture.buffers) {
        if (buffer.allocated_at) visit(*buffer.allocated_at);
      }
    }
  }
  for (Copies& each : copies) visit(each.place);
  for (Span& each : timeline) visit(each.place);
}

}  // namespace lockstep::records
