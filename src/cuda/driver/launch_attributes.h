#pragma once

#include <cuda.h>

#include <map>

namespace lockstep::driver {

/// The hints that a stream or a kernel's node has been given. They only affect speed on a GPU, so they are only kept.
class LaunchAttributes {
 public:
  enum class Owner { Stream, Node };

  /// Both refuse an attribute that such an owner does not have.
  CUlaunchAttributeValue get(Owner owner, CUlaunchAttributeID id) const;
  void set(Owner owner, CUlaunchAttributeID id, const CUlaunchAttributeValue& value);

 private:
  std::map<CUlaunchAttributeID, CUlaunchAttributeValue> values_;
};

}  // namespace lockstep::driver
