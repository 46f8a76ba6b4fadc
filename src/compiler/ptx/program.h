// A PTX module as the layers that load and launch it see it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "abi/dim3.h"
#include "compiler/ptx/cluster_bounds.h"
#include "compiler/ptx/spacing.h"

namespace lockstep::ptx {

struct Function;
struct Module;

/// A global or constant variable. All of a module's lie in one allocation, at Primitive::DataBase.
struct DataVariable {
  std::string name;
  uint64_t offset = 0;
  uint64_t size = 0;
  bool constant = false;
  /// For a managed variable, where kernels read its address. That is at first its place in the data.
  std::optional<uint64_t> cell_offset;
};

struct Parameter {
  uint32_t offset = 0;
  uint32_t size = 0;
};

struct KernelInterface {
  std::string name;
  std::vector<Parameter> parameters;
  uint32_t parameter_bytes = 0;
  /// The shared variables that the kernel can reach, which start at abi::kSharedStart.
  uint32_t static_shared_bytes = 0;
  bool has_dynamic_shared = false;
  /// The shared offset of the launch's dynamic shared memory.
  uint32_t dynamic_shared_offset = 0;
  std::optional<uint32_t> max_threads;
  std::optional<abi::Dim3> required_block;
  ClusterBounds cluster = {};
};

class Program {
 public:
  /// Parses and lays out the text. Throws an Error that gives the line.
  explicit Program(std::string text, const Spacing& spacing = {});
  ~Program();

  const std::string& text() const;
  const Module& syntax() const;

  /// The one that it was built for, or else the one in `.target sm_NN`.
  uint32_t architecture() const;
  /// It was not built for checking or for a debugger.
  bool is_optimized() const;

  std::span<const KernelInterface> kernels() const;
  const KernelInterface* find_kernel(std::string_view name) const;
  const KernelInterface* kernel_at(uint64_t address) const;
  const Function& function_of(const KernelInterface& kernel) const;

  std::span<const DataVariable> variables() const;
  const DataVariable* find_variable(std::string_view name) const;
  uint64_t data_bytes() const;
  uint64_t data_alignment() const;

  /// Writes the variables' initial values into `data_bytes()` zeroed bytes, at their final address.
  void initialize_data(std::byte* base) const;

 private:
  struct Contents;
  std::unique_ptr<Contents> contents_;
};

}  // namespace lockstep::ptx
