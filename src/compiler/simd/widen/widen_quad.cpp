// A 16-byte access per lane, such as a float4, moves whole rows and transposes them in registers.
#include <llvm/Analysis/VectorUtils.h>

#include <deque>

#include "compiler/simd/widen/address.h"

namespace lockstep::simd {
namespace {

using namespace llvm;
using Values = GangBuilder::Values;
using enum GangBuilder::Odds;

constexpr unsigned kFields = 4;
constexpr unsigned kFieldBytes = 4;

/// Transposes each 4x4 square of four vectors, with the shuffles that every vector unit has.
Values transpose(GangBuilder& builder, const Values& in) {
  const auto interleave = [&](Value* a, Value* b, unsigned run, unsigned half) {
    SmallVector<int> sources;
    for (unsigned i = 0; i < builder.width(); ++i) {
      const unsigned place = i % kFields;
      const unsigned from_b = place / run % 2;
      sources.push_back(from_b * builder.width() + i - place + half * 2 + (run == 1 ? place / 2 : place % 2));
    }
    return builder.CreateShuffleVector(a, b, sources);
  };
  Values out;
  for (unsigned half = 0; half < 2; ++half) {
    Value* upper = interleave(in[0], in[1], 1, half);
    Value* lower = interleave(in[2], in[3], 1, half);
    out.append({interleave(upper, lower, 2, 0), interleave(upper, lower, 2, 1)});
  }
  return out;
}

/// Calls `whole` with a way to get each lane's pointer if all lanes are active, and else `partial`.
Values with_all_pointers(Widener& widener, Address& address, function_ref<Values(function_ref<Value*(unsigned)>)> whole,
                         function_ref<Values()> partial) {
  GangBuilder& builder = widener.builder;
  if (!builder.options().enabled(Optimization::Transposes)) return partial();
  Value* full = builder.is_full(widener.mask);
  if (address.layout()) {
    const auto by_layout = [&] { return whole([&](unsigned lane) { return address.lane_pointer(lane); }); };
    return builder.choose_all(builder.CreateAnd(address.layout_holds(), full), Likely, by_layout, partial);
  }
  const auto by_index = [&] {
    const Address::Indexed indexed = address.indexed();
    const GangBuilder::Scratch indices(builder, indexed.index);
    return whole([&](unsigned lane) { return address.pointer(indexed, indices.get(builder.getInt32(lane))); });
  };
  return builder.choose_all(full, Likely, by_index, partial);
}

/// So few rows are read that broadcasting their fields costs less than transposing.
bool is_broadcast(const Address& address, unsigned width) {
  if (!address.layout()) return false;
  std::set<std::pair<unsigned, int64_t>> rows;
  for (auto [leader, offset] : zip(address.layout()->leaders, address.layout()->offsets)) rows.emplace(leader, offset);
  return rows.size() <= std::max(width / 8, 1U);
}

Values load_fields(Widener& widener, LoadInst& load) {
  GangBuilder& builder = widener.builder;
  Address address(widener, load);
  Values fields;
  if (!address.is_volatile() && is_broadcast(address, builder.width())) {
    for (unsigned field = 0; field < kFields; ++field) {
      fields.push_back(load_lanes(widener, address, builder.getInt32Ty(), field * kFieldBytes));
    }
    return fields;
  }
  if (address.is_uniform()) {
    Value* quad = address.load(load.getType(), address.lane_pointer(0));
    for (unsigned field = 0; field < kFields; ++field) fields.push_back(builder.CreateExtractElement(quad, field));
    return fields;
  }
  if (!address.layout()) address.note("gather");
  const auto whole = [&](function_ref<Value*(unsigned)> pointer) {
    Values rows;
    for (unsigned first = 0; first < kFields; ++first) {
      SmallVector<Value*> parts;
      for (unsigned lane = first; lane < builder.width(); lane += kFields) {
        parts.push_back(address.load(load.getType(), pointer(lane)));
      }
      rows.push_back(parts.size() == 1 ? parts.front() : concatenateVectors(builder, parts));
    }
    return transpose(builder, rows);
  };
  const auto partial = [&] {
    std::deque<GangBuilder::Scratch> results;
    for (unsigned field = 0; field < kFields; ++field) results.emplace_back(builder, builder.getInt32Ty());
    address.for_each([&](Value* lane, Value* pointer) {
      Value* row = address.load(load.getType(), pointer);
      for (auto [field, result] : enumerate(results)) result.set(lane, builder.CreateExtractElement(row, field));
    });
    for (const auto& result : results) fields.push_back(result.vector());
    return fields;
  };
  return with_all_pointers(widener, address, whole, partial);
}

}  // namespace

void widen_quad_load(Widener& widener, LoadInst& load) {
  const Values fields = load_fields(widener, load);
  for (User* user : load.users())
    widener.values.set(user, fields[cast<ConstantInt>(user->getOperand(1))->getZExtValue()]);
}

void widen_quad_store(Widener& widener, StoreInst& store) {
  GangBuilder& builder = widener.builder;
  Address address(widener, store);
  if (!address.layout()) address.note("scatter");
  const auto field = [&](unsigned index) { return findScalarElement(store.getValueOperand(), index); };
  const auto whole = [&](function_ref<Value*(unsigned)> pointer) {
    Values fields;
    for (unsigned index = 0; index < kFields; ++index) fields.push_back(widener.values.vector(field(index)));
    const Values rows = transpose(builder, fields);
    for (unsigned lane : reverse(seq(builder.width()))) {
      const auto within_row = [&](unsigned i) { return static_cast<int>(lane - lane % kFields + i); };
      address.store(builder.pick(rows[lane % kFields], kFields, within_row), pointer(lane));
    }
    return Values();
  };
  const auto partial = [&] {
    std::deque<GangBuilder::Scratch> fields;
    for (unsigned index = 0; index < kFields; ++index)
      fields.emplace_back(builder, widener.values.scalar_or_vector(field(index)));
    const auto store_row = [&](Value* lane, Value* pointer) {
      Value* row = PoisonValue::get(store.getValueOperand()->getType());
      for (auto [index, each] : enumerate(fields)) row = builder.CreateInsertElement(row, each.get(lane), index);
      address.store(row, pointer);
    };
    address.for_each(store_row, GangBuilder::Order::Descending);
    return Values();
  };
  with_all_pointers(widener, address, whole, partial);
}

}  // namespace lockstep::simd
