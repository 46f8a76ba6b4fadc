#include "tools/profile/records.h"

#include <algorithm>

#include "abi/lanes.h"
#include "base/config.h"
#include "compiler/ptx/register_estimate.h"
#include "tools/profile/steering.h"
#include "tools/profile/timing.h"

namespace lockstep::profile {
namespace {

records::Example describe(AccessKind kind, const Example& example) {
  records::Example described = {kind, example.bytes, example.actual, example.ideal, example.block, example.warp, {}};
  for (const unsigned lane : abi::Lanes{example.lanes}) described.offsets[lane] = example.offsets[lane];
  return described;
}

std::vector<records::Line> describe_lines(const KernelRecord& kernel, const std::map<uint32_t, Counters>& lines,
                                          std::span<const LaunchRecord* const> launches, bool with_examples) {
  std::map<uint32_t, double> seconds = seconds_by_line(launches);
  std::vector<records::Line> list;
  list.reserve(lines.size());
  for (const auto& [number, counters] : lines) {
    records::Line& line = list.emplace_back(place_of(kernel.lines.location(number)), records::LineCounters{counters});
    line.seconds = seconds[number];
    for (auto each = kernel.examples.lower_bound({number, {}});
         with_examples && each != kernel.examples.end() && each->first.first == number; ++each) {
      line.examples.push_back(describe(each->first.second, each->second));
    }
  }
  std::ranges::sort(list, {}, [](const records::Line& line) { return std::tie(line.place.file, line.place.line); });
  return list;
}

records::Picture describe(Records& run, const KernelRecord& kernel, const Picture& picture) {
  records::Picture described = {run.launches[picture.launch], {}, {}};
  for (const auto& [buffer, argument] : picture.buffers) {
    records::Picture::Buffer& each = described.buffers.emplace_back(buffer.name, argument, buffer.size);
    if (buffer.stack) each.allocated_at = place_of(run.stacks.locate(*buffer.stack));
  }
  for (const auto& [index, threads] : picture.touches) {
    records::Picture::Block& block = described.blocks.emplace_back(index);
    for (const std::vector<Touch>& touches : threads) {
      std::vector<records::Touch>& list = block.threads.emplace_back();
      for (const auto& [line, kind, bytes, buffer, offset] : touches)
        list.push_back({kernel.lines.location(line).line, kind, buffer, offset / bytes, bytes});
    }
  }
  return described;
}

records::Kernel describe(Records& run, const KernelRecord& kernel, std::span<const LaunchRecord* const> launches) {
  records::Kernel described = {.kernel = kernel.name,
                               .launches = launches.size(),
                               .sampled = std::ranges::any_of(launches, &LaunchRecord::sampled),
                               .first_launch = *launches.front(),
                               .static_shared_bytes = kernel.static_shared_bytes,
                               .estimated_registers = kernel.estimated_registers,
                               .lines = describe_lines(kernel, kernel.totals, launches, /*with_examples=*/true)};
  for (const auto& [line, counters] : kernel.totals) described.counters += counters;
  describe_timing(run, kernel, launches, described);
  std::vector<records::Picture>& pictures = described.pictures.emplace();
  for (const Picture& picture : kernel.pictures) pictures.push_back(describe(run, kernel, picture));
  return described;
}

}  // namespace

KernelRecord::KernelRecord(const std::shared_ptr<const ptx::Program>& program, const ptx::KernelInterface& interface)
    : name(observe::short_name(interface.name)),
      static_shared_bytes(interface.static_shared_bytes),
      estimated_registers(ptx::estimate_registers(*program, interface)),
      registers(config::number("LOCKSTEP_OBSERVE_REGISTERS").value_or(estimated_registers)),
      program(program),
      interface(interface),
      clocked(ClockedCode::of(*program, interface)),
      code(*program, interface),
      steering(steering_parameters(*program, interface)),
      lines(program) {}

const Buffer* Records::buffer_at(uintptr_t address) const {
  const auto next = buffers.upper_bound(address);
  if (next == buffers.begin()) return nullptr;
  const Buffer& buffer = std::prev(next)->second;
  return address - buffer.start < buffer.size ? &buffer : nullptr;
}

records::Profile Records::profile() {
  records::Profile profile;
  std::map<const KernelRecord*, std::vector<const LaunchRecord*>> by_kernel;
  for (const LaunchRecord& launch : launches) {
    profile.launches.push_back(
        {launch, launch.kernel->name, place_of(stacks.locate(launch.stack)),
         describe_lines(*launch.kernel, launch.lines, std::array{&launch}, /*with_examples=*/false),
         launch.estimate.seconds, launch.estimate.bound});
    by_kernel[launch.kernel].push_back(&launch);
  }
  for (const KernelRecord& kernel : kernels) profile.kernels.push_back(describe(*this, kernel, by_kernel.at(&kernel)));
  std::map<std::pair<observe::Location, records::Direction>, CopyTotals> by_line;
  for (const auto& [key, totals] : copies) {
    CopyTotals& sum = by_line[{stacks.locate(key.first), key.second}];
    sum = {sum.count + totals.count, sum.bytes + totals.bytes, sum.seconds + totals.seconds};
  }
  for (const auto& [key, totals] : by_line)
    profile.copies.push_back({place_of(key.first), key.second, totals.count, totals.bytes, totals.seconds});
  for (const auto& [span, stack] : timeline) {
    profile.timeline.emplace_back(span).place = place_of(stacks.locate(stack));
  }
  return profile;
}

}  // namespace lockstep::profile
