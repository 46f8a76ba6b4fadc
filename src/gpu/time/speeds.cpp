#include "gpu/time/speeds.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <string>

#include "gpu/requests.h"

namespace lockstep::gpu {
namespace {

/// From NVIDIA's papers on each architecture.
struct Architecture {
  uint32_t capability;
  double l1_kib;
  /// Of halves into floats, by a multiprocessor in a cycle, with the instructions that all of these GPUs have.
  double tensor_multiply_adds;
  /// The same at the peak that the libraries reach.
  double peak_tensor_multiply_adds;
  double bus_gigatransfers;
};

const Architecture& architecture_of(const Model& model) {
  static const auto kArchitectures = std::to_array<Architecture>({
      {70, 128, 512, 512, 8},
      {75, 96, 512, 512, 8},
      {80, 192, 1024, 1024, 16},
      {86, 128, 256, 256, 16},
      {89, 128, 256, 256, 16},
      {90, 256, h100().register_partitions * 1024 / Measurements(h100())("tensor_half.interval"), 2048, 32},
  });
  return *std::ranges::find(kArchitectures, 10 * model.compute_major + model.compute_minor, &Architecture::capability);
}

double double_lanes(const Model& model) {
  return static_cast<double>(model.float_lanes_per_multiprocessor) /
         model.attribute("SingleToDoublePrecisionPerfRatio");
}

Ratios ratios_of(const Model& model, const Model& base) {
  const double cycles = static_cast<double>(model.attribute("ClockRate")) * model.multiprocessors /
                        base.attribute("ClockRate") / base.multiprocessors;
  return {.dram = model.peak_bytes_per_second() / base.peak_bytes_per_second(),
          .l2 = cycles,
          .bus = architecture_of(model).bus_gigatransfers / architecture_of(base).bus_gigatransfers,
          .floats = model.peak_flops() / base.peak_flops(),
          .doubles = cycles * double_lanes(model) / double_lanes(base),
          .tensors = cycles * architecture_of(model).peak_tensor_multiply_adds /
                     architecture_of(base).peak_tensor_multiply_adds};
}

OperationCost measured_cost(const Measurements& measured, Operation operation) {
  const auto latency_of = [&](const std::string& name) { return measured(name + ".latency"); };
  const auto interval_of = [&](const std::string& name) { return measured(name + ".interval"); };
  // Anything takes a slot. Less is measured where the instructions around it left some free.
  const auto on = [&](Unit unit, const std::string& name) {
    return OperationCost{unit, std::max(1.0, measured(name + ".slots")), interval_of(name), latency_of(name)};
  };
  const auto product = [&](const std::string& name) {
    return OperationCost{Unit::Tensor, 0.5, interval_of(name), latency_of(name)};
  };
  const auto access = [&](const std::string& name, double slots = 1) {
    return OperationCost{Unit::LoadStore, slots, 0, latency_of(name)};
  };
  const double simple = latency_of("logic"), compare = latency_of("compare");
  switch (operation) {
    using enum Operation;
    case Add: return on(Unit::Any, "add");
    case Logic: return on(Unit::Integer, "logic");
    case Compare: return {Unit::Integer, 1, interval_of("logic"), compare};
    // It takes one half of the unit for floats, and leaves the other free.
    case Multiply: return {Unit::Float, 1, interval_of("multiply") / 2, latency_of("multiply")};
    case MultiplyHigh: return on(Unit::Float, "multiply_high");
    case CountBits: return on(Unit::Special, "count_bits");
    case DivideSigned: return on(Unit::Integer, "divide_signed");
    case DivideUnsigned: return on(Unit::Integer, "divide_unsigned");
    case DivideSignedAgain: return on(Unit::Integer, "divide_signed_again");
    case DivideUnsignedAgain: return on(Unit::Integer, "divide_unsigned_again");
    case DivideWide: return on(Unit::Integer, "divide_wide");
    case Half: return on(Unit::Float, "half");
    case Float: return on(Unit::Float, "float");
    case FloatDivide: return on(Unit::Special, "float_divide");
    case FloatDivideApproximate: return on(Unit::Special, "float_divide_approximate");
    case FloatReciprocal: return on(Unit::Special, "float_reciprocal");
    case FloatRoot: return on(Unit::Special, "float_root");
    case Special: return on(Unit::Special, "special");
    case SpecialScaled: return on(Unit::Special, "sine");
    case SpecialSubnormal: return on(Unit::Special, "special_subnormal");
    case Double: return on(Unit::Double, "double");
    case DoubleDivide: return on(Unit::Double, "double_divide");
    case DoubleReciprocal: return on(Unit::Double, "double_reciprocal");
    case DoubleRoot: return on(Unit::Double, "double_root");
    case DoubleInverseRoot: return on(Unit::Double, "double_inverse_root");
    case ToHalf: return on(Unit::Integer, "to_half");
    case ToFloat: return on(Unit::Integer, "to_float");
    case ToInteger: return on(Unit::Special, "to_integer");
    case ToDouble: return on(Unit::Special, "to_double");
    case TensorHalf: return product("tensor_half");
    case TensorTf32: return product("tensor_tf32");
    case TensorByte: return product("tensor_byte");
    case TensorDouble: return product("tensor_double");
    // Hopper widens these two.
    case TensorFp8: return {Unit::Tensor, 1, interval_of("tensor_half"), latency_of("tensor_fp8")};
    case TensorNibble: return {Unit::Tensor, 1, interval_of("tensor_byte"), latency_of("tensor_nibble")};
    case TensorBit: return {Unit::Tensor, 1. / 32, interval_of("tensor_bit"), latency_of("tensor_bit")};
    case TensorGroup: return {Unit::Tensor, 1. / 16, interval_of("group_half"), interval_of("group_half")};
    case TensorGroupEnd:
      return {Unit::Any, 1, 0, latency_of("group_narrow_shared") - measured("group_narrow_shared.cycles")};
    case Shuffle:
      return {Unit::LoadStore, 1, interval_of("shuffle") / h100().register_partitions, latency_of("shuffle")};
    // The microbenchmarks of these three have one more instruction in each step.
    case Vote: return {Unit::Integer, 1, interval_of("vote") - interval_of("logic"), latency_of("vote") - compare};
    case Reduce: return {Unit::Special, 2, interval_of("reduce"), latency_of("reduce") - simple};
    case Match: return {Unit::Special, 1, interval_of("match"), latency_of("match") - simple};
    case Shared: return access("shared");
    case SharedAtomic: return access("shared_atomic");
    case SharedFloatAtomic: return access("shared_float_atomic", /*slots=*/7);
    case Global:
    case GlobalAtomic:
    case Local: return access("l1");
    case Constant: return access("constant");
    case Texture: return {Unit::Side, 1, interval_of("texture"), latency_of("texture")};
    case Coordinate: return {Unit::Any, 1, 0, latency_of("constant")};
    case Jump: return {Unit::Any, 1, 0, latency_of("loop") - simple - compare};
    case Rejoin: return {Unit::Any, 2, 0, latency_of("branch") - latency_of("loop") - simple};
    case Barrier: return {Unit::Side, 1, interval_of("barrier"), measured("barrier.latency.1")};
    case ClusterArrival: {
      const double alone = measured("cluster_barrier.latency.2");
      return {Unit::Side, 1, (latency_of("cluster_barrier_32_warps") - alone) / (abi::kWarpSize - 1),
              alone - measured("barrier.latency.1")};
    }
    case RelaxedClusterArrival:
      return {Unit::Side, 1, interval_of("barrier"),
              measured("relaxed_cluster_barrier.latency.2") - measured("barrier.latency.1")};
    case Fence: return {Unit::Any, 1, 0, latency_of("fence")};
  }
  return {};
}

OperationCost cost_on(const Model& model, Operation operation) {
  const Measurements measured(model);
  const Model& base = measured.gpu;
  OperationCost cost = measured_cost(measured, operation);
  if (cost.unit == Unit::Float)
    cost.interval *= static_cast<double>(base.float_lanes_per_multiprocessor) / model.float_lanes_per_multiprocessor;
  if (cost.unit == Unit::Double) cost.interval *= double_lanes(base) / double_lanes(model);
  if (cost.unit == Unit::Tensor)
    cost.interval *= architecture_of(base).tensor_multiply_adds / architecture_of(model).tensor_multiply_adds;
  if (model.compute_major < 9 && (operation == Operation::TensorFp8 || operation == Operation::TensorNibble)) {
    cost.interval /= 2;
    cost.latency = measured("tensor_byte.latency");
  }
  return cost;
}

}  // namespace

std::optional<RoutineCost> routine_cost(std::string_view name) {
  const Measurements measured(h100());
  for (const auto& [type, operation] :
       {std::pair("routine.float.", Operation::Float), {"routine.double.", Operation::Double}}) {
    const std::string key = type + std::string(name);
    if (const auto slots = measured.find(key + ".slots"))
      return RoutineCost{operation, *slots, measured(key + ".latency")};
  }
  return std::nullopt;
}

Speeds::Speeds(const Model& model)
    : measured(model),
      hertz(measured("clock") * model.attribute("ClockRate") / measured.gpu.attribute("ClockRate")),
      ratios(ratios_of(model, measured.gpu)) {
  const auto latency_of = [&](const std::string& name) { return measured(name + ".latency"); };
  const auto interval_of = [&](const std::string& name) { return measured(name + ".interval"); };
  for (size_t index = 0; index < kOperations; ++index)
    operations[index] = cost_on(model, static_cast<Operation>(index));

  constexpr double kFurtherLanes = abi::kWarpSize - 1, kLineSectors = double{kLineBytes} / kSectorBytes;
  const double measured_hertz = measured("clock");
  l1_bytes = 1024 * architecture_of(model).l1_kib;
  l1_lines_per_pass = abi::kWarpSize / interval_of("l1_32_lines");
  fill_passes = measured.curve("l1_fill").at(kLineBytes) / kLineSectors;
  pass_latency = (latency_of("shared_32_way") - latency_of("shared")) / kFurtherLanes;
  constant_address_latency = (latency_of("constant_32_addresses") - latency_of("constant")) / kFurtherLanes;
  barrier_warp_latency = (measured("barrier.latency.32") - measured("barrier.latency.1")) / kFurtherLanes;
  constant_address_interval = interval_of("constant_32_addresses") / abi::kWarpSize;
  float_atomic_passes = interval_of("shared_float_atomic");
  contended_float_atomic_passes = interval_of("shared_float_atomic_contended");
  remote_latency = latency_of("remote_shared") - latency_of("shared");
  remote_load_passes = interval_of("remote_shared") / kLineSectors;
  remote_store_passes = interval_of("remote_shared_store") / kLineSectors;
  remote_atomic_passes = interval_of("remote_shared_scattered_atomic") / abi::kWarpSize;
  port_request = measured("port_read") * measured_hertz;
  port_read_sector = measured("port_read_line") * measured_hertz / kLineSectors;
  port_sector = measured("port_write") * measured_hertz / kLineSectors;
  port_partial_sector = measured("port_write_part") * measured_hertz - port_sector;

  // Half of L2 is far from a multiprocessor, and the near half keeps a copy of what comes from there.
  l2_latency = (latency_of("l2") + latency_of("l2_again")) / 2;
  atomic_latency = latency_of("atomic");
  dram_latency = latency_of("dram");
  const auto load_with = [&](int warps) {
    return warps * measured.gpu.multiprocessors * measured("dram_read") /
           measured("dram_trip." + std::to_string(warps));
  };
  dram_load_latency =
      (measured("dram_trip.32") - measured("dram_trip.4")) * measured_hertz / (load_with(32) - load_with(4));

  launch = measured("kernel.one_store");
  block_turnover = measured("block.turnover");
  l2_partial_sector = measured("l2_write_part") - l2_write.at(kSectorBytes);
  l2_read_request = measured("l2_copy") - l2_write.at(kLineBytes);
  atomic_request = measured("atomic_one_lane");
  atomic_sector = measured("atomic_32_lines") / abi::kWarpSize;
  atomic_turn = measured("atomic_one_address");
  float_atomic_turn = measured("atomic_one_address_float");
  slice_bytes = 4096 * measured("atomic_4_kib") / atomic_turn;
  dram_read = {measured("dram_read"), measured("dram_read_half"), measured("dram_read_half_scattered")};
  dram_write = {measured("dram_write"), measured("dram_write_sector"), measured("dram_write_sector_scattered")};
  dram_turnaround = measured("dram_copy") / (dram_read.line + dram_write.line) - 1;

  host_read_sector = measured("host_read") / kLineSectors / ratios.bus;
  host_write_sector = measured("host_write") / kLineSectors / ratios.bus;
  host_latency = latency_of("host");

  const double l2_size = static_cast<double>(model.attribute("L2CacheSize")) / measured.gpu.attribute("L2CacheSize");
  l2_holds_all = l2_size * measured("l2_holds_all");
  l2_holds_none = l2_size * measured("l2_holds_none");
}

double Speeds::held_after(double bytes) const {
  return std::clamp((l2_holds_none - bytes) / (l2_holds_none - l2_holds_all), 0.0, 1.0);
}

const Speeds& speeds(const Model& model) {
  // Never destroyed, as the models are not.
  static auto& all = *new std::map<const Model*, Speeds>;
  static auto& mutex = *new std::mutex;
  const std::scoped_lock lock(mutex);
  return all.try_emplace(&model, model).first->second;
}

}  // namespace lockstep::gpu
