#include "cuda/driver/streams/user_objects.h"

#include <climits>
#include <mutex>

#include "base/immortal.h"
#include "cuda/driver/device.h"
#include "cuda/driver/streams/runners.h"

namespace lockstep::driver {
namespace {

struct AllObjects {
  /// An object may go while this is held.
  std::recursive_mutex mutex;
  std::map<CUuserObject, std::weak_ptr<UserObject>> by_handle;
  UserReferences programs;
};

AllObjects& all() { return immortal<AllObjects>(); }

}  // namespace

class UserObject {
 public:
  UserObject(void* data, CUhostFn destroy) : data_(data), destroy_(destroy) {}
  UserObject(const UserObject&) = delete;
  UserObject& operator=(const UserObject&) = delete;

  ~UserObject() {
    const std::scoped_lock lock(all().mutex);
    all().by_handle.erase(handle);
    if (const Device* const device = the_device; !device || device->is_shut_down) return;
    run_in_background([data = data_, destroy = destroy_] { run_as_host_function([&] { destroy(data); }); });
  }

  const CUuserObject handle = reinterpret_cast<CUuserObject>(unique_id());

 private:
  void* const data_;
  const CUhostFn destroy_;
};

CUuserObject UserReferences::create(void* data, CUhostFn destroy, unsigned count) {
  require(destroy != nullptr && count != 0);
  const auto object = std::make_shared<UserObject>(data, destroy);
  const std::scoped_lock lock(all().mutex);
  all().by_handle.emplace(object->handle, object);
  all().programs.held_[object->handle] = {object, count};
  return object->handle;
}

void UserReferences::retain_own(CUuserObject object, unsigned count) { all().programs.retain(object, count); }

void UserReferences::release_own(CUuserObject object, unsigned count) { all().programs.release(object, count); }

void UserReferences::retain(CUuserObject object, unsigned count) {
  require(count != 0 && count <= INT_MAX);
  const std::scoped_lock lock(all().mutex);
  const auto found = all().by_handle.find(object);
  std::shared_ptr<UserObject> live = found == all().by_handle.end() ? nullptr : found->second.lock();
  require_because(live != nullptr, "that user object does not exist, or has lost its last reference");
  Held& held = held_[object];
  held = {std::move(live), held.count + count};
}

void UserReferences::release(CUuserObject object, unsigned count) {
  require(count != 0 && count <= INT_MAX);
  const std::scoped_lock lock(all().mutex);
  const auto found = held_.find(object);
  require_because(found != held_.end() && count <= found->second.count, "it gives up more references than it holds");
  if ((found->second.count -= count) == 0) held_.erase(found);
}

}  // namespace lockstep::driver
