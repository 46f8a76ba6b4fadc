// The other GPUs. Apart from the H200 they are from the tables of NVIDIA's programming guide and from their data
// sheets. What is not listed here is as on the H100.
#include <algorithm>
#include <array>
#include <cctype>
#include <string>
#include <vector>

#include "base/config.h"
#include "base/error.h"
#include "gpu/model.h"

namespace lockstep::gpu {
namespace {

struct DataSheet {
  std::string_view key, name;
  int capability, memory_gib, multiprocessors, float_lanes, double_ratio;
  // For one multiprocessor.
  int threads, blocks, shared_kib;
  int clock_mhz, memory_clock_mhz, bus_bits, l2_mib;
};

constexpr auto kDataSheets = std::to_array<DataSheet>({
    {"t4", "Lockstep T4", 75, 16, 40, 64, 32, 1024, 16, 64, 1590, 5001, 256, 4},
    {"v100", "Lockstep V100 SXM2 16GB", 70, 16, 80, 64, 2, 2048, 32, 96, 1530, 877, 4096, 6},
    {"a100", "Lockstep A100 SXM4 40GB", 80, 40, 108, 64, 2, 2048, 32, 164, 1410, 1215, 5120, 40},
    {"rtx3090", "Lockstep RTX 3090", 86, 24, 82, 128, 64, 1536, 16, 100, 1695, 9751, 384, 6},
    {"rtx4090", "Lockstep RTX 4090", 89, 24, 128, 128, 64, 1536, 24, 100, 2520, 10501, 384, 72},
});

Model from(const DataSheet& sheet) {
  const Model& base = h100();
  const bool is_ampere_or_later = sheet.capability >= 80;
  const int reserved = is_ampere_or_later ? 1024 : 0;
  std::map<std::string_view, int> attributes = {
      {"ComputeCapabilityMajor", sheet.capability / 10},
      {"ComputeCapabilityMinor", sheet.capability % 10},
      {"MultiProcessorCount", sheet.multiprocessors},
      {"SingleToDoublePrecisionPerfRatio", sheet.double_ratio},
      {"MaxThreadsPerMultiProcessor", sheet.threads},
      {"MaxBlocksPerMultiprocessor", sheet.blocks},
      {"MaxSharedMemoryPerMultiprocessor", sheet.shared_kib * 1024},
      {"MaxSharedMemoryPerBlockOptin", sheet.shared_kib * 1024 - reserved},
      {"ReservedSharedMemoryPerBlock", reserved},
      {"ClockRate", sheet.clock_mhz * 1000},
      {"MemoryClockRate", sheet.memory_clock_mhz * 1000},
      {"GlobalMemoryBusWidth", sheet.bus_bits},
      {"L2CacheSize", sheet.l2_mib << 20},
      {"MaxPersistingL2CacheSize", 0},
      {"ClusterLaunch", 0},
  };
  attributes.insert(base.attributes.begin(), base.attributes.end());
  return {.key = sheet.key,
          .name = sheet.name,
          .measured = false,
          .memory_bytes = static_cast<uint64_t>(sheet.memory_gib) << 30,
          .limits = base.limits,
          .greatest_stream_priority = base.greatest_stream_priority,
          .max_parameter_bytes = base.max_parameter_bytes,
          .max_local_bytes = base.max_local_bytes,
          .register_partitions = base.register_partitions,
          .register_granularity = base.register_granularity,
          .shared_granularity = is_ampere_or_later ? 128U : 256U,
          .barriers_per_multiprocessor = base.barriers_per_multiprocessor,
          .float_lanes_per_multiprocessor = static_cast<uint32_t>(sheet.float_lanes),
          .attributes = std::move(attributes)};
}

/// As measured on one.
Model h200() {
  Model model = h100();
  model.key = "h200";
  model.name = "Lockstep H200";
  model.memory_bytes = 150'109'880'320;
  model.attributes["MemoryClockRate"] = 3'201'000;
  model.attributes["GlobalMemoryBusWidth"] = 6016;
  model.attributes["L2CacheSize"] = 62'914'560;
  model.attributes["MaxPersistingL2CacheSize"] = 39'321'600;
  return model;
}

}  // namespace

const Model& model_named(std::string_view key) {
  std::string plain;
  for (const unsigned char each : key) {
    if (std::isalnum(each)) plain += static_cast<char>(std::tolower(each));
  }
  if (plain == h100().key) return h100();
  static const std::vector<Model>& models = *[] {
    auto* const all = new std::vector<Model>;
    std::ranges::transform(kDataSheets, std::back_inserter(*all), from);
    all->push_back(h200());
    return all;
  }();
  std::string keys;
  for (const Model& model : models) {
    if (model.key == plain) return model;
    keys += std::string(model.key) + ", ";
  }
  fail(Blame::User, "there is no GPU '{}'; use {}{}", key, keys, h100().key);
}

const Model& chosen_model(std::string_view key) {
  if (key.empty()) key = config::text("LOCKSTEP_GPU");
  return key.empty() ? h100() : model_named(key);
}

}  // namespace lockstep::gpu
