#include "tools/profile/records.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "abi/lanes.h"
#include "base/percent.h"
#include "compiler/ptx/register_estimate.h"

namespace lockstep::profile {
namespace {

using Json = nlohmann::ordered_json;

std::string text_of(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json describe(const abi::Dim3& shape) { return {shape.x, shape.y, shape.z}; }
Json describe(const observe::Location& location) {
  return {{"file", percent_encoded(location.file)}, {"line", location.line}};
}

Json describe(const Counters& counters, bool with_zeros) {
  Json json = Json::object();
  for (size_t index = 0; index < counters.size(); ++index) {
    if (with_zeros || counters[index] != 0) json[std::string(kCounterNames[index])] = counters[index];
  }
  return json;
}

Json describe(AccessKind kind, const Example& example) {
  Json offsets(abi::kWarpSize, nullptr);
  for (const unsigned lane : abi::Lanes{example.lanes}) offsets[lane] = example.offsets[lane];
  return {{"kind", kAccessKindNames[static_cast<size_t>(kind)]},
          {"bytes", example.bytes},
          {"actual", example.actual},
          {"ideal", example.ideal},
          {"block", example.block},
          {"warp", example.warp},
          {"offsets", offsets}};
}

Json describe_lines(const KernelRecord& kernel, const std::map<uint32_t, Counters>& lines, bool with_examples) {
  std::map<observe::Location, Json> sorted;
  for (const auto& [line, counters] : lines) {
    Json& json = sorted[kernel.lines.location(line)] = describe(kernel.lines.location(line));
    json["counters"] = describe(counters, /*with_zeros=*/false);
    for (auto each = kernel.examples.lower_bound({line, {}});
         with_examples && each != kernel.examples.end() && each->first.first == line; ++each) {
      json["examples"].push_back(describe(each->first.second, each->second));
    }
  }
  Json list = Json::array();
  for (auto& [location, json] : sorted) list.push_back(std::move(json));
  return list;
}

Json describe_shape(const LaunchRecord& launch) {
  return {{"grid", describe(launch.grid)},
          {"block", describe(launch.block)},
          {"dynamic_shared_bytes", launch.dynamic_shared_bytes},
          {"threads", launch.grid.volume() * launch.block.volume()},
          {"idle_threads", launch.idle_threads},
          {"sampled", launch.profiled_blocks != launch.grid.volume()},
          {"profiled_blocks", launch.profiled_blocks}};
}

Json describe(Records& records, const KernelRecord& kernel, const Picture& picture) {
  Json json = describe_shape(records.launches[picture.launch]);
  json["buffers"] = json["blocks"] = Json::array();
  for (const auto& [buffer, argument] : picture.buffers) {
    Json& each =
        json["buffers"].emplace_back(Json{{"name", buffer.name}, {"argument", argument}, {"size", buffer.size}});
    if (buffer.stack) each.update(describe(records.stacks.locate(*buffer.stack)));
  }
  for (const auto& [block, threads] : picture.touches) {
    Json& each = json["blocks"].emplace_back(Json{{"index", block}, {"threads", Json::array()}});
    for (const std::vector<Touch>& touches : threads) {
      Json& list = each["threads"].emplace_back(Json::array());
      for (const Touch& touch : touches) {
        list.push_back({kernel.lines.location(touch.line).line, static_cast<int>(touch.kind), touch.buffer,
                        touch.offset / touch.bytes, touch.bytes});
      }
    }
  }
  return json;
}

const ptx::Function& function_of(const ptx::Program& program, const ptx::KernelInterface& kernel) {
  return *std::ranges::find(program.syntax().functions, kernel.name, &ptx::Function::name);
}

}  // namespace

KernelRecord::KernelRecord(const std::shared_ptr<const ptx::Program>& program, const ptx::KernelInterface& interface)
    : name(observe::short_name(interface.name)),
      static_shared_bytes(interface.static_shared_bytes),
      estimated_registers(ptx::estimate_registers(function_of(*program, interface))),
      lines(program) {}

const Buffer* Records::buffer_at(uintptr_t address) const {
  const auto next = buffers.upper_bound(address);
  if (next == buffers.begin()) return nullptr;
  const Buffer& buffer = std::prev(next)->second;
  return address - buffer.start < buffer.size ? &buffer : nullptr;
}

std::string Records::to_json() {
  // There may be very many launches, so each becomes text at once.
  std::string launch_list;
  std::map<const KernelRecord*, Json> summaries;
  for (const LaunchRecord& launch : launches) {
    Json json = {{"kernel", launch.kernel->name}, {"counters", describe(launch.totals, /*with_zeros=*/true)}};
    json.update(describe_shape(launch));
    json["launched_at"] = describe(stacks.locate(launch.stack));
    if (!launch.lines.empty()) json["lines"] = describe_lines(*launch.kernel, launch.lines, /*with_examples=*/false);
    launch_list += (launch_list.empty() ? "" : ",") + text_of(json);

    Json& summary = summaries[launch.kernel];
    if (summary.is_null())
      summary = {{"kernel", launch.kernel->name},
                 {"launches", 0},
                 {"sampled", false},
                 {"first_launch", describe_shape(launch)}};
    summary["launches"] = summary["launches"].get<uint64_t>() + 1;
    if (json["sampled"]) summary["sampled"] = true;
  }
  Json kernel_list = Json::array(), copy_list = Json::array();
  for (const KernelRecord& kernel : kernels) {
    Counters totals{};
    for (const auto& [line, counters] : kernel.totals) totals += counters;
    Json& json = kernel_list.emplace_back(std::move(summaries[&kernel]));
    json.update({{"counters", describe(totals, /*with_zeros=*/true)},
                 {"static_shared_bytes", kernel.static_shared_bytes},
                 {"estimated_registers", kernel.estimated_registers},
                 {"lines", describe_lines(kernel, kernel.totals, /*with_examples=*/true)},
                 {"pictures", Json::array()}});
    for (const Picture& picture : kernel.pictures) json["pictures"].push_back(describe(*this, kernel, picture));
  }
  std::map<std::pair<observe::Location, std::string_view>, CopyTotals> by_line;
  for (const auto& [key, totals] : copies) {
    CopyTotals& sum = by_line[{stacks.locate(key.first), key.second}];
    sum = {sum.count + totals.count, sum.bytes + totals.bytes};
  }
  for (const auto& [key, totals] : by_line) {
    copy_list.emplace_back(describe(key.first))
        .update({{"direction", key.second}, {"count", totals.count}, {"bytes", totals.bytes}});
  }
  return R"({"launches":[)" + launch_list + R"(],"kernels":)" + text_of(kernel_list) + R"(,"copies":)" +
         text_of(copy_list) + '}';
}

}  // namespace lockstep::profile
