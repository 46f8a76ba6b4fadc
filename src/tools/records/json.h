// Every record as JSON, for the observers' files, for `--json` and for the page. The keys come in the order given here.
#pragma once

#include "tools/records/findings.h"
#include "tools/records/json_macros.h"
#include "tools/records/profile.h"

namespace lockstep::records {

/// Bytes that are not UTF-8 are replaced.
inline std::string to_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

template <>
inline constexpr Form kForm<&Note::location> = Form::Spread;
template <>
inline constexpr Form kForm<&Line::place> = Form::Spread;
template <>
inline constexpr Form kForm<&Copies::place> = Form::Spread;
template <>
inline constexpr Form kForm<&Saving::place> = Form::Spread;
template <>
inline constexpr Form kForm<&Waste::place> = Form::Spread;
template <>
inline constexpr Form kForm<&Picture::Buffer::allocated_at> = Form::Spread;
template <>
inline constexpr Form kForm<&Note::kernel> = Form::UnlessEmpty;
template <>
inline constexpr Form kForm<&CheckReport::error> = Form::UnlessEmpty;
template <>
inline constexpr Form kForm<&Line::examples> = Form::UnlessEmpty;
template <>
inline constexpr Form kForm<&Launch::lines> = Form::UnlessEmpty;

}  // namespace lockstep::records

template <>
struct nlohmann::adl_serializer<lockstep::abi::Dim3> {
  static void to_json(ordered_json& json, const lockstep::abi::Dim3& shape) { json = {shape.x, shape.y, shape.z}; }
  static void from_json(const ordered_json& json, lockstep::abi::Dim3& shape) {
    shape = {json.at(0), json.at(1), json.at(2)};
  }
};

// Findings.

LOCKSTEP_JSON_ENUM(records::FindingKind, records::kFindingKindNames);
LOCKSTEP_JSON_RECORD(records::Location, file, line, column);
LOCKSTEP_JSON_RECORD(records::Note, location, label, kernel, block, thread, block_size);
LOCKSTEP_JSON_RECORD(records::Element, object, size, offset, bytes);
LOCKSTEP_JSON_RECORD(records::Finding, kind, message, cause, count, locations, element);
LOCKSTEP_JSON_RECORD(records::CheckedProcess, findings, finished, ordinary_build);
LOCKSTEP_JSON_RECORD(records::CheckReport, passed, findings, suppressed, notes, error);

// Occupancy.

template <>
struct nlohmann::adl_serializer<lockstep::records::BlockLimits> {
  static void to_json(ordered_json& json, const lockstep::records::BlockLimits& limits) {
    json = ordered_json::object_t(limits.begin(), limits.end());
  }
  static void from_json(const ordered_json& json, lockstep::records::BlockLimits& limits) {
    for (const auto& [resource, blocks] : json.items()) limits.emplace_back(resource, blocks);
  }
};

LOCKSTEP_JSON_RECORD(records::Cover, size, grid, grid_fits, blocks, threads, idle_threads, waves);
LOCKSTEP_JSON_RECORD(records::Occupancy, gpu, gpu_data, block, registers, registers_are_assumed, blocks_per_sm,
                     warps_per_sm, max_warps_per_sm, occupancy, limited_by, blocks_allowed_by, better_block_sizes,
                     occupancy_by_block_size, problem);

// Profiles.

template <std::derived_from<lockstep::gpu::Counters> Counters>
struct nlohmann::adl_serializer<Counters> {
  static void to_json(ordered_json& json, const Counters& counters) {
    json = ordered_json::object();
    for (size_t index = 0; index < counters.size(); ++index) {
      if (counters[index] != 0 || !std::is_same_v<Counters, lockstep::records::LineCounters>)
        json[std::string(lockstep::gpu::kCounterNames[index])] = counters[index];
    }
  }
  static void from_json(const ordered_json& json, Counters& counters) {
    for (size_t index = 0; index < counters.size(); ++index)
      counters[index] = json.value(std::string(lockstep::gpu::kCounterNames[index]), uint64_t{0});
  }
};

/// An inactive lane's offset is null.
template <>
struct nlohmann::adl_serializer<std::optional<uint64_t>> {
  static void to_json(ordered_json& json, const std::optional<uint64_t>& offset) {
    if (offset) json = *offset;
  }
  static void from_json(const ordered_json& json, std::optional<uint64_t>& offset) {
    if (!json.is_null()) offset = json.get<uint64_t>();
  }
};

/// A page has very many, so each is a list of numbers.
template <>
struct nlohmann::adl_serializer<lockstep::records::Touch> {
  static void to_json(ordered_json& json, const lockstep::records::Touch& touch) {
    json = {touch.line, static_cast<int>(touch.kind), touch.buffer, touch.element, touch.bytes};
  }
  static void from_json(const ordered_json& json, lockstep::records::Touch& touch) {
    touch = {json.at(0), lockstep::gpu::AccessKind{json.at(1).get<int>()}, json.at(2), json.at(3), json.at(4)};
  }
};

#define LOCKSTEP_SHAPE_MEMBERS grid, block, dynamic_shared_bytes, threads, idle_threads, sampled, profiled_blocks

LOCKSTEP_JSON_ENUM(gpu::AccessKind, gpu::kAccessKindNames);
LOCKSTEP_JSON_ENUM(gpu::Bound, gpu::kBoundNames);
LOCKSTEP_JSON_ENUM(records::Direction, records::kDirectionNames);
LOCKSTEP_JSON_ENUM(records::WasteKind, records::kWasteKindNames);
LOCKSTEP_JSON_RECORD(gpu::LaunchShape, LOCKSTEP_SHAPE_MEMBERS);
LOCKSTEP_JSON_RECORD(records::Place, file, line);
LOCKSTEP_JSON_RECORD(records::Example, kind, bytes, actual, ideal, block, warp, offsets);
LOCKSTEP_JSON_RECORD(records::Line, place, seconds, counters, examples);
LOCKSTEP_JSON_RECORD(records::Launch, kernel, seconds, bound, counters, LOCKSTEP_SHAPE_MEMBERS, launched_at, lines);
LOCKSTEP_JSON_RECORD(records::Picture::Block, index, threads);
LOCKSTEP_JSON_RECORD(records::Picture::Buffer, name, argument, size, allocated_at);
LOCKSTEP_JSON_RECORD(records::Picture, LOCKSTEP_SHAPE_MEMBERS, blocks, buffers);
LOCKSTEP_JSON_RECORD(records::Alternative, blocks, block, seconds);
LOCKSTEP_JSON_RECORD(records::Shape, grid, block, dynamic_shared_bytes, launched_at, launches, seconds, bound, bytes,
                     block_is_fixed, fastest_block, larger_grid);
LOCKSTEP_JSON_RECORD(records::Saving, place, kind, seconds);
LOCKSTEP_JSON_RECORD(records::Kernel, kernel, launches, seconds, shapes, sampled, first_launch, counters,
                     static_shared_bytes, estimated_registers, local_bytes, reads_block_index, savings, lines, pictures,
                     occupancy);
LOCKSTEP_JSON_RECORD(records::Copies, place, direction, count, bytes, seconds);
LOCKSTEP_JSON_ENUM(records::SpanKind, records::kSpanKindNames);
LOCKSTEP_JSON_RECORD(records::Span, kind, name, device, stream, start, seconds, bytes, launch, place);
LOCKSTEP_JSON_RECORD(records::Profile, launches, kernels, copies, timeline);
LOCKSTEP_JSON_RECORD(records::Waste, kernel, place, kind, seconds, waste, ratio, matters, problem, advice);
LOCKSTEP_JSON_RECORD(records::Gpu, name, data, peak_flops, peak_bytes_per_second);
LOCKSTEP_JSON_RECORD(records::ProfileReport, launches, kernels, copies, timeline, waste, gpu);
