// How a warp's lanes exchange fragments: through its scratch memory, where each address is a constant pattern over the
// lanes. Shuffles would do too, but in far more code.
#pragma once

#include "abi/warp_scratch.h"
#include "compiler/lift/step.h"

namespace lockstep::lift {

class Exchange {
 public:
  explicit Exchange(const Step& step)
      : lane(step.call(abi::Primitive::LaneId)),
        scratch{abi::Space::Scratch,
                step.call(abi::Primitive::WarpId) * abi::WarpScratch::kBytes + -abi::WarpScratch::kDepth},
        step_(step) {
    meet();
  }

  void meet() const { step_.call(abi::Primitive::SyncWarp, {step_.u32(~0U)}); }
  Address at(Value offset) const { return {scratch.space, scratch.location + offset}; }

  const Value lane;
  const Address scratch;

 private:
  const Step& step_;
};

}  // namespace lockstep::lift
