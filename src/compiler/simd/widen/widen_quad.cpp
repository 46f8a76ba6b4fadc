// A 16-byte access per lane, such as a float4, moves whole rows and transposes them in registers.
#include <llvm/Analysis/VectorUtils.h>

#include <deque>

#include "compiler/simd/widen/address.h"

namespace lockstep::simd {
namespace {

using namespace llvm;
using Values = GangBuilder::Values;
using enum GangBuilder::Odds;

constexpr unsigned kQuadBytes = 16;
/// With fewer than this part of its lanes active, a gang loads them one by one.
constexpr unsigned kSparsePart = 4;

unsigned fields_of(const Value* quad) { return cast<FixedVectorType>(quad->getType())->getNumElements(); }

/// Transposes each square of two or four vectors, with the shuffles that every vector unit has.
Values transpose(GangBuilder& builder, const Values& in) {
  const unsigned side = in.size();
  const auto interleave = [&](Value* a, Value* b, unsigned run, unsigned half) {
    SmallVector<int> sources;
    for (unsigned i = 0; i < builder.width(); ++i) {
      const unsigned place = i % side;
      const unsigned from_b = place / run % 2;
      sources.push_back(from_b * builder.width() + i - place + half * side / 2 + (run == 1 ? place / 2 : place % 2));
    }
    return builder.CreateShuffleVector(a, b, sources);
  };
  if (side == 2) return {interleave(in[0], in[1], 1, 0), interleave(in[0], in[1], 1, 1)};
  Values out;
  for (unsigned half = 0; half < 2; ++half) {
    Value* upper = interleave(in[0], in[1], 1, half);
    Value* lower = interleave(in[2], in[3], 1, half);
    out.append({interleave(upper, lower, 2, 0), interleave(upper, lower, 2, 1)});
  }
  return out;
}

/// Calls `whole` with a way to get each lane's pointer if all lanes are active, and else `partial`. For a load, idle
/// lanes may instead be given any pointer that can be read.
Values with_all_pointers(Widener& widener, Address& address, bool loads,
                         function_ref<Values(function_ref<Value*(unsigned)>)> whole, function_ref<Values()> partial) {
  GangBuilder& builder = widener.builder;
  if (!builder.options().enabled(Optimization::Transposes)) return partial();
  Value* full = builder.is_full(widener.mask);
  Value* many =
      builder.CreateICmpUGE(builder.count_lanes(widener.mask), builder.getInt32(builder.width() / kSparsePart));
  if (const auto& layout = address.layout()) {
    const auto groups = layout->groups();
    const bool is_padded = loads && !widener.exact_loads && groups.size() == 1 &&
                           layout->span(groups.front()) + kQuadBytes <= abi::kReadablePadding;
    const auto by_layout = [&] { return whole([&](unsigned lane) { return address.lane_pointer(lane); }); };
    return builder.choose_all(builder.CreateAnd(address.layout_holds(), is_padded ? many : full), Likely, by_layout,
                              partial);
  }
  const auto by_index = [&] {
    const Address::Indexed indexed = address.indexed();
    const auto filled = [&] {
      Value* active = builder.CreateExtractElement(indexed.index, builder.first_lane(widener.mask));
      return builder.blend(widener.mask, indexed.index, builder.splat(active));
    };
    const GangBuilder::Scratch indices(
        builder, loads ? builder.choose(full, Even, [&] { return indexed.index; }, filled) : indexed.index);
    return whole([&](unsigned lane) { return address.pointer(indexed, indices.get(builder.getInt32(lane))); });
  };
  return builder.choose_all(loads ? many : full, Likely, by_index, partial);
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
  const unsigned count = fields_of(&load);
  Type* element = load.getType()->getScalarType();
  Values fields;
  if (!address.is_volatile() && is_broadcast(address, builder.width())) {
    for (unsigned field = 0; field < count; ++field) {
      fields.push_back(load_lanes(widener, address, element, field * kQuadBytes / count));
    }
    return fields;
  }
  if (address.is_uniform()) {
    Value* quad = address.load(load.getType(), address.lane_pointer(0));
    for (unsigned field = 0; field < count; ++field) fields.push_back(builder.CreateExtractElement(quad, field));
    return fields;
  }
  if (!address.layout()) address.note("gather");
  const auto whole = [&](function_ref<Value*(unsigned)> pointer) {
    Values rows;
    for (unsigned first = 0; first < count; ++first) {
      SmallVector<Value*> parts;
      for (unsigned lane = first; lane < builder.width(); lane += count) {
        parts.push_back(address.load(load.getType(), pointer(lane)));
      }
      rows.push_back(parts.size() == 1 ? parts.front() : concatenateVectors(builder, parts));
    }
    return transpose(builder, rows);
  };
  const auto partial = [&] {
    std::deque<GangBuilder::Scratch> results;
    for (unsigned field = 0; field < count; ++field) results.emplace_back(builder, element);
    address.for_each([&](Value* lane, Value* pointer) {
      Value* row = address.load(load.getType(), pointer);
      for (auto [field, result] : enumerate(results)) result.set(lane, builder.CreateExtractElement(row, field));
    });
    for (const auto& result : results) fields.push_back(result.vector());
    return fields;
  };
  const auto each = [&] { return with_all_pointers(widener, address, /*loads=*/true, whole, partial); };
  if (address.layout() || address.is_from_data() || address.space() == abi::Space::Local ||
      !builder.options().enabled(Optimization::RunTimeTests)) {
    return each();
  }
  const Address::Indexed indexed = address.indexed();
  const auto same = [&] {
    Value* quad = address.load(load.getType(), address.pointer(indexed, address.first_index(indexed, 0)));
    Values splats;
    for (unsigned field : seq(count)) splats.push_back(builder.splat(builder.CreateExtractElement(quad, field)));
    return splats;
  };
  return builder.choose_all(address.seldom_steps_by(indexed, 0), Even, same, each);
}

/// For small structs, which merge_fields has shown to follow one another within each group of lanes.
void store_interleaved(GangBuilder& builder, Address& address, const Values& fields) {
  Value* all = concatenateVectors(builder, fields);
  const unsigned count = fields.size();
  const auto groups = address.layout()->groups();
  for (const Layout::Group& group : reverse(groups)) {
    const auto source = [&](unsigned i) {
      return static_cast<int>(i % count * builder.width() + group.lowest + i / count);
    };
    address.store(builder.pick(all, popcount(group.lanes) * count, source), address.lane_pointer(group.lowest));
  }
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
  const unsigned count = fields_of(store.getValueOperand());
  const bool is_quad = count <= 4 && store.getValueOperand()->getType()->getPrimitiveSizeInBits() == 8 * kQuadBytes;
  const auto field = [&](unsigned index) { return findScalarElement(store.getValueOperand(), index); };
  const auto whole = [&](function_ref<Value*(unsigned)> pointer) {
    Values fields;
    for (unsigned index = 0; index < count; ++index) fields.push_back(widener.values.vector(field(index)));
    if (!is_quad) {
      store_interleaved(builder, address, fields);
      return Values();
    }
    const Values rows = transpose(builder, fields);
    for (unsigned lane : reverse(seq(builder.width()))) {
      const auto within_row = [&](unsigned i) { return static_cast<int>(lane - lane % count + i); };
      address.store(builder.pick(rows[lane % count], count, within_row), pointer(lane));
    }
    return Values();
  };
  const auto partial = [&] {
    std::deque<GangBuilder::Scratch> fields;
    for (unsigned index = 0; index < count; ++index)
      fields.emplace_back(builder, widener.values.scalar_or_vector(field(index)));
    const auto store_row = [&](Value* lane, Value* pointer) {
      Value* row = PoisonValue::get(store.getValueOperand()->getType());
      for (auto [index, each] : enumerate(fields)) row = builder.CreateInsertElement(row, each.get(lane), index);
      address.store(row, pointer);
    };
    address.for_each(store_row, GangBuilder::Order::Descending);
    return Values();
  };
  if (is_quad || address.layout()) {
    with_all_pointers(widener, address, /*loads=*/false, whole, partial);
  } else {
    partial();
  }
}

}  // namespace lockstep::simd
