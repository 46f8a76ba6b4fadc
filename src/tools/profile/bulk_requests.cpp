#include "tools/profile/bulk_requests.h"

#include <utility>

#include "abi/asynchronous.h"
#include "abi/lanes.h"
#include "abi/memory.h"
#include "abi/tensor_tile.h"

namespace lockstep::profile {
namespace {

using abi::BulkCopy;
using abi::EventKind;
using abi::kBulkUnit;

/// The service's.
using Arguments = std::array<uint64_t, 5>;

class Requests {
 public:
  Requests(abi::Event& event, BulkCopy how, const std::function<void()>& visit) : event_(event), visit_(visit) {
    event.type = {.kind = how.reduction != abi::BulkReduction::None ? EventKind::Atomic
                          : how.route == BulkCopy::Load             ? EventKind::Load
                                                                    : EventKind::Store,
                  .bytes = kBulkUnit,
                  .space = static_cast<uint32_t>(abi::Space::Global),
                  .asynchronous = 1};
    event.key = 0;
  }

  void add(uint64_t address) {
    event_.address[count_++] = address;
    if (count_ == abi::kWarpSize) flush();
  }

  void flush() {
    if (count_ == 0) return;
    event_.lanes = (uint64_t{1} << count_) - 1;
    count_ = 0;
    visit_();
  }

 private:
  abi::Event& event_;
  const std::function<void()>& visit_;
  unsigned count_ = 0;
};

}  // namespace

bool is_bulk_copy(const abi::Event& event) {
  return event.type.kind == EventKind::Async && static_cast<abi::Async>(event.type.bytes) <= abi::Async::TensorCopy;
}

void for_each_request(abi::Event& event, const std::function<void()>& visit) {
  const bool has_map = static_cast<abi::Async>(event.type.bytes) == abi::Async::TensorCopy;
  const auto addresses = event.address;
  Arguments last{};
  for (const unsigned lane : abi::Lanes{event.lanes}) {
    Arguments arguments = {addresses[lane]};
    for (unsigned index = 1; index < arguments.size(); ++index)
      arguments[index] = uint64_t{event.rows[2 * index - 1][lane]} << 32 | event.rows[2 * index - 2][lane];
    const auto copy = abi::TensorCopy::from(arguments[2], arguments[3], arguments[4]);
    const BulkCopy how = has_map ? copy.how : std::bit_cast<BulkCopy>(static_cast<uint16_t>(arguments[3]));
    if ((how.route != BulkCopy::Load && how.route != BulkCopy::Store) || how.repeats) continue;
    // Lanes that all start the same store mean one.
    const bool only_stores = how.route == BulkCopy::Store && how.reduction == abi::BulkReduction::None;
    if (std::exchange(last, arguments) == arguments && only_stores) continue;
    Requests requests(event, how, visit);
    if (has_map) {
      abi::TensorTile(*reinterpret_cast<const abi::TensorMap*>(abi::backing(arguments[0])), arguments[1], copy)
          .for_each_unit([&](const abi::TensorTile::Unit& unit) {
            if (unit.bytes != 0) requests.add(unit.in_tensor);
          });
    } else {
      for (uint64_t done = 0; done + kBulkUnit <= arguments[2]; done += kBulkUnit)
        requests.add(arguments[how.route == BulkCopy::Load] + done);
    }
    requests.flush();
  }
}

}  // namespace lockstep::profile
