// Tensor maps that a kernel builds or changes.
#include "abi/tensor_map.h"

#include <array>

#include "abi/asynchronous.h"
#include "base/error.h"
#include "compiler/lift/addresses.h"
#include "compiler/lift/instructions/memory.h"

namespace lockstep::lift {
namespace {

using abi::Async;
using abi::Primitive;
using abi::Space;
using abi::TensorMap;

constexpr unsigned kWordBytes = sizeof(uint32_t);

void set(Step& step, TensorMap::Field field, Value value) {
  const Address word = read_address(step, 0, space_of(step)) + field.word * kWordBytes;
  value = value.to(Type::U32);
  if (field.bits < 32)
    value = (load(word, Type::U32, 1).front() & ~field.mask()) | (value << field.shift & field.mask());
  store(word, Values{value});
}

uint32_t read_below(Step& step, size_t index, uint32_t limit) {
  const uint64_t number = step.read_constant(index);
  if (number >= limit) fail(Blame::User, "operand {} must be from 0 to {}", index + 1, limit - 1);
  return number;
}

void lift_address(Step& step) { store(read_address(step, 0, space_of(step)), Values{step.read(1, Type::U64)}); }
void lift_rank(Step& step) { set(step, TensorMap::kLastAxis, step.read(1, Type::U32)); }

void lift_count(Step& step) {
  const unsigned axis = read_below(step, 1, TensorMap::kMaxRank);
  const auto field = step.has("box_dim") ? TensorMap::box : step.has("global_dim") ? TensorMap::size : TensorMap::step;
  set(step, field(axis), step.read(2, Type::U32) - 1);
}

void lift_stride(Step& step) {
  const unsigned index = read_below(step, 1, TensorMap::kMaxRank - 1);
  const Value stride = step.read(2, Type::U64);
  set(step, TensorMap::stride_low(index), stride >> 4);
  set(step, TensorMap::stride_high(index), stride >> 36);
}

/// The last two are the floats that a load rounds to tf32. No type turns that off again.
void lift_type(Step& step) {
  uint32_t type = read_below(step, 1, abi::kTensorElements + 2);
  if (type >= abi::kTensorElements) {
    set(step, TensorMap::kRoundsToTf32, step.u32(1));
    type += static_cast<uint32_t>(abi::TensorElement::F32) - abi::kTensorElements;
  }
  set(step, TensorMap::kElement, step.u32(type));
}

void lift_interleave(Step& step) { set(step, TensorMap::kInterleave, step.u32(read_below(step, 1, 3))); }
void lift_fill(Step& step) { set(step, TensorMap::kFillsNan, step.u32(read_below(step, 1, 2))); }

void lift_swizzle(Step& step) {
  set(step, TensorMap::kSwizzle, step.u32(read_below(step, 1, 4)));
  set(step, TensorMap::kSwizzleAtom, step.u32(0));
}

void require_whole_map(Step& step, size_t index) {
  if (step.read_constant(index) != sizeof(TensorMap)) fail(Blame::User, "the size must be {}", sizeof(TensorMap));
}

void lift_release(Step& step) { fence(step.function().builder(), scoped_semantics_of(step)); }

void lift_acquire(Step& step) {
  require_whole_map(step, 1);
  fence(step.function().builder(), scoped_semantics_of(step));
  step.note(note_for(Async::AcquireMap), {to_generic(read_address(step, 0, Space::Generic))});
}

/// The warp's first lane copies it.
void lift_publish(Step& step) {
  constexpr unsigned kWords = 4;
  require_whole_map(step, 2);
  const Address to = read_address(step, 0, Space::Global), from = read_address(step, 1, Space::Shared);
  const Value warp = step.u32(UINT32_MAX);
  step.call(Primitive::SyncWarp, {warp});
  const Value first = count_trailing_zeros(step.call(Primitive::Ballot, {warp, step.truth(true)}));
  const auto copy = [&] {
    for (unsigned done = 0; done < sizeof(TensorMap); done += kWords * kWordBytes)
      store(to + done, load(from + done, Type::B32, kWords));
    return Values();
  };
  branch(step.call(Primitive::LaneId) == first, copy, [] { return Values(); });
  lift_release(step);
  step.call(Primitive::SyncWarp, {warp});
}

void lift_prefetch(Step& step) { read_address(step, 0, space_of(step)); }

#define REPLACES(field) "tensormap.replace.tile." field "{.global|shared::cta}.b1024"

constexpr auto kForms = std::to_array<Form>({
    {REPLACES("global_address") ".b64", lift_address, Guarding::Branch},
    {REPLACES("rank") ".b32", lift_rank, Guarding::Branch},
    {REPLACES("box_dim|global_dim|element_stride") ".b32", lift_count, Guarding::Branch},
    {REPLACES("global_stride") ".b64", lift_stride, Guarding::Branch},
    {REPLACES("elemtype") ".b32", lift_type, Guarding::Branch},
    {REPLACES("interleave_layout") ".b32", lift_interleave, Guarding::Branch},
    {REPLACES("swizzle_mode") ".b32", lift_swizzle, Guarding::Branch},
    {REPLACES("fill_mode") ".b32", lift_fill, Guarding::Branch},
    {"tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.SCOPE.sync.aligned", lift_publish,
     Guarding::Branch},
    {"fence.proxy.tensormap::generic.release.SCOPE", lift_release, Guarding::Branch},
    {"fence.proxy.tensormap::generic.acquire.SCOPE", lift_acquire, Guarding::Branch},
    {"prefetch{.const|param}.tensormap", lift_prefetch},
});

}  // namespace

Forms tensor_map_forms() { return kForms; }

}  // namespace lockstep::lift
