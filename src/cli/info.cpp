#include <fmt/core.h>

#include <cstdlib>

#include "base/disk_cache.h"
#include "cli/commands.h"
#include "compiler/settings/settings.h"
#include "gpu/model.h"
#include "platform/addresses.h"
#include "platform/cores.h"
#include "platform/kernel_memory.h"
#include "toolchain/nvcc/installation.h"
#include "toolchain/nvcc/toolkit.h"

namespace lockstep::cli {
namespace {

void describe_cache() {
  const DiskCache cache(DiskCache::kHeaders);
  const auto stem = cache.stem_for("");
  if (!stem) return fmt::print("Cache:     none, so every run compiles again\n");
  fmt::print("Cache:     {}{}\n", stem->parent_path().parent_path().parent_path().native(),
             cache.make_room(*stem) ? "" : ", which cannot be written; set LOCKSTEP_CACHE_DIR to another folder");
}

}  // namespace

void info() {
  const gpu::Model& device = gpu::chosen_model();
  const jit::Settings settings = jit::Settings::from_environment();
  const unsigned threads = worker_count();
  const unsigned bits = vector_bits(settings.isa);
  constexpr unsigned kFloatBits = 32;

  fmt::print("Device:    {}, {}\n", device.name, device.measured ? "as measured" : "as documented");
  fmt::print("           compute capability {}.{}, {} multiprocessors, warps of {} threads\n", device.compute_major,
             device.compute_minor, device.multiprocessors, device.attribute("WarpSize"));
  fmt::print("           blocks of up to {} threads and {} KiB of shared memory\n", device.max_threads_per_block,
             device.shared_bytes_per_block / 1024);
  fmt::print("Vectors:   {}, {} bits ({} floats)\n", name_of(settings.isa), bits, bits / kFloatBits);
  fmt::print("Threads:   {}\n", threads);
  if (!has_zones()) {
    fmt::print("Addresses: {} bits, too few for `check` and to keep host code out of device memory\n", address_bits());
  }
  fmt::print("Schedule:  {}\n", abi::name_of(settings.schedule));
  fmt::print("Toolkit:   CUDA {}.{}, in {}\n", toolchain::kCudaMajor, toolchain::kCudaMinor,
             toolchain::toolkit_root().native());
  describe_cache();

  const toolchain::Diagnosis diagnosis = toolchain::diagnose_installation();
  if (!diagnosis.compiler.empty()) fmt::print("Compiler:  {}\n", diagnosis.compiler);
  for (const std::string& fault : diagnosis.faults) fmt::print("Wrong:     {}\n", fault);
  if (!diagnosis.faults.empty()) throw Exit{EXIT_FAILURE};
  fmt::print("Nothing is wrong with this installation.\n");
}

}  // namespace lockstep::cli
