#include "compiler/lift/special_registers.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "compiler/lift/clusters.h"

namespace lockstep::lift {
namespace {

using abi::Primitive;
using abi::Service;

const abi::Device& device(const Step& step) { return step.function().kernel().device(); }

template <Primitive kPrimitive>
Value along(const Step& step, unsigned axis) {
  return step.call(kPrimitive, {step.u32(axis)});
}

template <Primitive kPrimitive>
Value in_clusters(const Step& step, unsigned axis) {
  return along<kPrimitive>(step, axis) / cluster_size(step.function())[axis];
}

struct Coordinates {
  std::string_view name;
  Value (*read)(const Step&, unsigned axis);
};

constexpr auto kCoordinates = std::to_array<Coordinates>({
    {"%tid.", along<Primitive::ThreadIndex>},
    {"%ntid.", along<Primitive::BlockSize>},
    {"%ctaid.", along<Primitive::BlockIndex>},
    {"%nctaid.", along<Primitive::GridSize>},
    {"%clusterid.", in_clusters<Primitive::BlockIndex>},
    {"%nclusterid.", in_clusters<Primitive::GridSize>},
    {"%cluster_ctaid.", [](const Step& step, unsigned axis) { return index_in_cluster(step.function(), axis); }},
    {"%cluster_nctaid.", [](const Step& step, unsigned axis) { return step.u32(cluster_size(step.function())[axis]); }},
});

Value own_lane_bit(const Step& step) { return step.u32(1) << step.call(Primitive::LaneId); }
Value lower_lanes(const Step& step) { return own_lane_bit(step) - 1; }
Value higher_lanes(const Step& step) { return step.u32(~1U) << step.call(Primitive::LaneId); }

template <Primitive kPrimitive>
Value ask(const Step& step) {
  return step.call(kPrimitive);
}

template <Service kTimer>
Value read_timer(const Step& step) {
  return call(step.function().builder(), kTimer, std::array{step.u32(device(step).clock_kilohertz)});
}

template <Service kTimer, size_t kHalf>
Value read_timer_half(const Step& step) {
  return split(read_timer<kTimer>(step), Type::U32)[kHalf];
}

/// Blocks are dealt out to the multiprocessors in turn.
Value multiprocessor(const Step& step) {
  Value block = step.u32(0);
  for (const uint32_t axis : {2, 1, 0}) {
    block =
        block * step.call(Primitive::GridSize, {step.u32(axis)}) + step.call(Primitive::BlockIndex, {step.u32(axis)});
  }
  return block % device(step).multiprocessors;
}

Value total_shared_bytes(const Step& step) {
  return step.call(Primitive::DynamicSharedBytes) +
         (step.function().kernel().dynamic_shared_offset() - abi::kSharedStart);
}

template <size_t kHalf>
Value grid_workspace_half(const Step& step) {
  const uint32_t offset = abi::GridWorkspace::offset_after(step.function().kernel().parameter_bytes());
  const Value bytes = load({abi::Space::Param, step.u32(offset)}, Type::U32, 1).front();
  return split(select(bytes != 0, step.call(Primitive::ParamBase) + offset, 0), Type::U32)[kHalf];
}

struct SpecialRegister {
  std::string_view name;
  Value (*read)(const Step&);
};

constexpr auto kSpecialRegisters = std::to_array<SpecialRegister>({
    {"%laneid", ask<Primitive::LaneId>},
    {"%warpid", ask<Primitive::WarpId>},
    {"%nwarpid", [](const Step& step) { return step.u32(device(step).warps_per_multiprocessor); }},
    {"%smid", multiprocessor},
    {"%nsmid", [](const Step& step) { return step.u32(device(step).multiprocessors); }},
    {"%lanemask_eq", own_lane_bit},
    {"%lanemask_lt", lower_lanes},
    {"%lanemask_gt", higher_lanes},
    {"%lanemask_ge", [](const Step& step) { return ~lower_lanes(step); }},
    {"%lanemask_le", [](const Step& step) { return ~higher_lanes(step); }},
    {"%clock", read_timer_half<Service::Clock, 0>},
    {"%clock_hi", read_timer_half<Service::Clock, 1>},
    {"%clock64", read_timer<Service::Clock>},
    {"%globaltimer", read_timer<Service::GlobalTimer>},
    {"%globaltimer_lo", read_timer_half<Service::GlobalTimer, 0>},
    {"%globaltimer_hi", read_timer_half<Service::GlobalTimer, 1>},
    {"%dynamic_smem_size", ask<Primitive::DynamicSharedBytes>},
    {"%total_smem_size", total_shared_bytes},
    {"%aggr_smem_size", [](const Step& step) { return total_shared_bytes(step) + abi::kSharedStart; }},
    {"%cluster_ctarank", [](const Step& step) { return rank_in_cluster(step.function()); }},
    {"%cluster_nctarank", [](const Step& step) { return step.u32(cluster_size(step.function()).volume()); }},
    {"%is_explicit_cluster",
     [](const Step& step) { return step.truth(step.function().kernel().cluster().has_value()); }},
    {"%envreg1", grid_workspace_half<1>},
    {"%envreg2", grid_workspace_half<0>},
});

/// How the names of valid registers that are not implemented begin.
constexpr auto kMissingRegisters =
    std::to_array<std::string_view>({"%gridid", "%reserved_smem_offset", "%current_graph_exec", "%envreg", "%pm"});

}  // namespace

Value read_special_register(const Step& step, std::string_view name) {
  for (const auto& [prefix, read] : kCoordinates) {
    if (name.size() != prefix.size() + 1 || !name.starts_with(prefix)) continue;
    if (name.back() == 'w') return step.u32(0);
    if (name.back() >= 'x' && name.back() <= 'z') return read(step, name.back() - 'x');
  }
  const auto* found = std::ranges::find(kSpecialRegisters, name, &SpecialRegister::name);
  if (found != kSpecialRegisters.end()) return found->read(step);
  if (std::ranges::any_of(kMissingRegisters, [&](std::string_view prefix) { return name.starts_with(prefix); })) {
    fail(Blame::Gap, "the special register {} is not implemented", name);
  }
  fail(Blame::User, "'{}' is not a declared register", name);
}

}  // namespace lockstep::lift
