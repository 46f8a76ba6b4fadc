#include <fmt/core.h>

#include "cli/commands.h"
#include "compiler/settings/settings.h"
#include "gpu/model.h"
#include "platform/cores.h"
#include "toolchain/nvcc/toolkit.h"

namespace lockstep::cli {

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
  fmt::print("Schedule:  {}\n", abi::name_of(settings.schedule));
  fmt::print("Toolkit:   CUDA {}.{}, in {}\n", toolchain::kCudaMajor, toolchain::kCudaMinor,
             toolchain::toolkit_root().native());
}

}  // namespace lockstep::cli
