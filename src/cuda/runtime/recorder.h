// Records what each launch leaves in memory, for `lockstep compare`. It uses only the driver's public API.
#pragma once

#include <cuda.h>

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "abi/dim3.h"

namespace lockstep::runtime {

class Recorder {
 public:
  /// Null unless a recording has been asked for.
  static Recorder* active();

  /// Also clears it, so that what is never written is the same in every run.
  void allocated(const void* pointer, size_t size, CUstream stream = nullptr);
  void freed(const void* pointer);
  void freed_all();

  /// These wait for the device, and so do nothing in a stream that is being captured.
  void launch(const void* stub, abi::Dim3 grid, abi::Dim3 block, void** arguments, CUstream stream,
              const std::function<void()>& start);
  void launched_graph(CUstream stream);
  void copied_from(const void* pointer, CUstream stream);

 private:
  struct Tracked {
    std::string name;
    size_t size;
    std::string element_type;
    /// Of what it held when it was last recorded.
    std::string digest;
  };

  struct Root {
    CUdeviceptr address;
    std::string role;
  };

  explicit Recorder(std::string path) : path_(std::move(path)) {}

  void add_variables(const void* stub, std::vector<Root>& roots);
  std::pair<const CUdeviceptr, Tracked>* find(CUdeviceptr address);
  /// With each pointer replaced by a code, and added to the roots.
  std::vector<uint8_t> contents_of(CUdeviceptr start, size_t size, std::vector<Root>& roots);
  void record(std::string action, std::vector<Root> roots);

  const std::string path_;
  std::mutex mutex_;
  std::map<CUdeviceptr, Tracked> buffers_;
  uint64_t allocations_ = 0, launches_ = 0;
};

}  // namespace lockstep::runtime
