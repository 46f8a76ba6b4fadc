#pragma once

#include <cuda.h>

#include <cstdint>
#include <map>
#include <memory>

namespace lockstep::driver {

/// Something of the program's, whose destructor runs on another thread once the last pointer to this has gone.
class UserObject;

/// What the program, a graph or a launch holds of user objects. A copy holds them too.
class UserReferences {
 public:
  /// These count the program's own references.
  static CUuserObject create(void* data, CUhostFn destroy, unsigned count);
  static void retain_own(CUuserObject object, unsigned count);
  static void release_own(CUuserObject object, unsigned count);

  void retain(CUuserObject object, unsigned count);
  /// Refuses more than it holds.
  void release(CUuserObject object, unsigned count);
  bool empty() const { return held_.empty(); }

 private:
  struct Held {
    std::shared_ptr<UserObject> object;
    uint64_t count = 0;
  };

  std::map<CUuserObject, Held> held_;
};

}  // namespace lockstep::driver
