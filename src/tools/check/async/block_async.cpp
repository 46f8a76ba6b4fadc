#include "tools/check/async/block_async.h"

#include <fmt/core.h>

#include "abi/lanes.h"
#include "abi/matrix_descriptor.h"
#include "tools/check/wording.h"

namespace lockstep::check {

using abi::Async;
using abi::Event;

void BlockAsync::clear() {
  tiles_.clear();
  bulk_copies_.clear();
  accumulators_.clear();
  operations_.clear();
  group_ends_.clear();
  stores_.clear();
  products_.clear();
}

void BlockAsync::observe(Site& site, uint32_t lanes) {
  const auto what = static_cast<Async>(event_.type.bytes);
  if (lanes == 0) return;
  if (what == Async::FenceProxy) return tiles_.fence();
  if (what >= Async::FenceProducts) return observe_warp(site, what, *abi::Lanes{lanes});
  for (const unsigned lane : abi::Lanes{lanes}) observe_lane(site, what, lane);
}

Operation& BlockAsync::begin(Operation::Kind kind, const Site& site, unsigned lane) {
  return operations_.emplace_back(kind, &site, order_.block(), thread_of(lane));
}

void BlockAsync::commit(Groups& groups) {
  Completion& end = group_ends_.emplace_back();
  for (Operation* operation : std::exchange(groups.open, {})) operation->end = &end;
  groups.running.push_back(&end);
}

void BlockAsync::await(Groups& groups, uint64_t may_remain, uint32_t lanes) {
  for (; groups.running.size() > may_remain; groups.running.pop_front())
    groups.running.front()->add_witnesses(order_, state_.order.now(), event_.warp, lanes);
}

void BlockAsync::require_defined_operands(const Site& site, unsigned lane) {
  constexpr unsigned kCopyWords = 6;
  const unsigned words = event_.type.bytes == static_cast<unsigned>(Async::Copy) ? kCopyWords : Event::kMaxWords;
  for (unsigned word = 0; event_.type.tainted && word < words; ++word) {
    if (event_.rows[Event::kUndefined + word][lane] == 0) continue;
    const abi::Origin origin = event_.rows[Event::kOrigin][lane];
    return state_.findings.add({Kind::Uninitialized, key(&site), origin, 0}, [&] {
      return describe_undefined(state_, state_.origins.source(origin), "is used in an address",
                                thread_note(task(), &site, order_.block(), thread_of(lane), "used"));
    });
  }
}

void BlockAsync::observe_lane(Site& site, Async what, unsigned lane) {
  const uint32_t thread = thread_of(lane);
  switch (what) {
    case Async::Copy:
    case Async::TensorCopy: {
      require_defined_operands(site, lane);
      Operation& copy = begin(Operation::Kind::Copy, site, lane);
      const auto route =
          what == Async::Copy ? bulk_copies_.copy(site, lane, copy) : bulk_copies_.copy_tensor(site, lane, copy);
      if (route == abi::BulkCopy::Store) stores_[thread].open.push_back(&copy);
      last_copies_[thread] = &copy;
      return;
    }
    case Async::AttachCopy: {
      BarrierPhase* const phase = barriers_.phase_at(event_.address[lane]);
      Operation* const copy = std::exchange(last_copies_[thread], nullptr);
      if (!phase || !copy) return;
      copy->phase = phase;
      copy->end = &phase->end;
      return;
    }
    case Async::CommitCopies: return commit(stores_[thread]);
    case Async::AwaitCopies: return await(stores_[thread], event_.address[lane], 1U << lane);
    case Async::InitBarrier: return barriers_.initialize(site, lane);
    case Async::ChangeBarrier: return barriers_.change(site, lane);
    case Async::AcquireMap: return bulk_copies_.acquire_map(lane);
    default: return;
  }
}

void BlockAsync::observe_warp(Site& site, Async what, unsigned lane) {
  Groups& groups = products_[event_.warp];
  switch (what) {
    case Async::FenceProducts: return accumulators_.fence();
    case Async::Multiply:
      shapes_.insert_or_assign(event_.warp, std::bit_cast<abi::Product>(event_.address[lane]));
      groups.open.push_back(&begin(Operation::Kind::Product, site, lane));
      return accumulators_.multiply(*groups.open.back());
    case Async::ReadA:
    case Async::ReadB: return read_operand(site, lane, what == Async::ReadA);
    case Async::CommitProducts: return commit(groups);
    case Async::AwaitProducts: return await(groups, event_.address[lane], event_.lanes);
    default: return;
  }
}

void BlockAsync::read_operand(Site& site, unsigned lane, bool is_a) {
  using abi::MatrixDescriptor;
  constexpr unsigned kWarps = 4;
  Operation& product = *products_[event_.warp].open.back();
  const abi::Product shape = shapes_.at(event_.warp);
  const MatrixDescriptor descriptor(operand(lane));
  const uintptr_t start = event_.address[lane];
  SharedArray* const array = objects_.shared_array_at(start);
  if (!array) return;
  const Object& object = array->object;
  const bool is_transposed = (is_a ? shape.a_source : shape.b_source) == abi::Source::SharedTransposed;
  const unsigned groups = is_a ? shape.row_groups : shape.column_groups;
  const unsigned first = is_a ? event_.warp % kWarps * groups : 0;
  std::optional<uintptr_t> outside;
  bool is_any_defined = false;
  for (unsigned group = first; group < first + groups; ++group) {
    for (unsigned depth = 0; depth < (is_a ? shape.a_depth() : shape.depth); ++depth) {
      const MatrixDescriptor::CoreMatrix core = descriptor.core_matrix(group, depth, is_transposed);
      for (unsigned index = 0; index < MatrixDescriptor::kUnits; ++index) {
        const uintptr_t address = start + core.unit(index) - descriptor.start();
        if (!object.contains(address, MatrixDescriptor::kUnitBytes)) {
          outside = outside.value_or(address);
          continue;
        }
        is_any_defined |= object.states[(address - object.start) / kWordBytes].defined != 0;
        copies_.check_read(site, product.thread, address, MatrixDescriptor::kUnitBytes);
        tiles_.read(product, *array, address);
      }
    }
  }
  const auto report = [&](Kind kind, uintptr_t address, std::string_view remark, const char* cause) {
    state_.findings.add({kind, key(&site), key(object.allocation_site), 0}, [&] {
      return describe(kind, fmt::format("read of {} by wgmma{}", byte_of(object, address), remark), cause,
                      {{&site, "read by wgmma", product.thread}});
    });
  };
  if (outside) {
    report(Kind::OutOfBounds, *outside, "", "the descriptor's start, offsets or swizzle do not fit the tile");
  } else if (!is_any_defined && !is_a) {
    // Where only a part is undefined, or a warp's rows of A, the sums that it spoils may go unused.
    report(Kind::Uninitialized, start, ", in a tile that was never written",
           "the descriptor names the wrong tile, or the tile's copy is missing");
  }
}

}  // namespace lockstep::check
