// What a kernel's code says of the changes that it allows.
#pragma once

#include "compiler/ptx/program.h"

namespace lockstep::profile {

class CodeSurvey {
 public:
  CodeSurvey(const ptx::Program& program, const ptx::KernelInterface& kernel);

  /// Whether a launch with such blocks would need an edit to the kernel to take others. It does unless each axis is
  /// indexed by `blockIdx * blockDim`, and no static shared array may be sized by the block.
  bool fixes_block_size(const abi::Dim3& block) const;
  bool reads_block_index() const { return read_block_axes_ != 0; }

  /// It computes with doubles between floats, and stores none.
  bool has_stray_doubles() const { return !stores_doubles_ && (widens_ || (narrows_ && !loads_doubles_)); }

 private:
  void follow_indices(const ptx::Function& function);
  void note_doubles(const ptx::Module& module, const ptx::Function& function);

  const bool is_tied_to_block_;
  // Each has a bit for x, y and z.
  unsigned read_block_axes_ = 0;
  /// blockIdx is multiplied by a blockDim.
  unsigned scaled_axes_ = 0;
  /// threadIdx meets a blockIdx that is not.
  unsigned unscaled_axes_ = 0;
  bool widens_ = false, narrows_ = false, loads_doubles_ = false, stores_doubles_ = false;
};

}  // namespace lockstep::profile
