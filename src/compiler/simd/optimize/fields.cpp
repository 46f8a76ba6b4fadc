#include "compiler/simd/optimize/fields.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

#include <map>
#include <numeric>
#include <set>

#include "compiler/simd/analysis/instructions.h"
#include "compiler/simd/optimize/rows.h"
#include "compiler/simd/widen/layout.h"

namespace lockstep::simd {
namespace {

using namespace llvm;
using namespace PatternMatch;

constexpr int64_t kQuadBytes = 16;
constexpr unsigned kMaxSteps = 24;
/// Up to this far apart, lanes are cheaper to shuffle out of whole vectors. Far more so with two-source permutes.
constexpr uint64_t kDenseBytes = 8, kDenseBytesWithMaskRegisters = 32;

struct Field {
  Instruction* access;
  int64_t offset;
};

struct Quad {
  /// It may itself be a field of an earlier quad.
  WeakTrackingVH base;
  unsigned field_bytes;
  /// By offset.
  SmallVector<Field, 4> fields;
};

/// Each group is a run of lanes, that far apart.
bool steps_by(const Layout& layout, int64_t bytes) {
  return all_of(seq<unsigned>(1, layout.leaders.size()), [&](unsigned lane) {
    return layout.leaders[lane] == lane || (layout.leaders[lane] == layout.leaders[lane - 1] &&
                                            layout.offsets[lane] == layout.offsets[lane - 1] + bytes);
  });
}

class Planner {
 public:
  Planner(const Divergence& divergence, const Options& options)
      : divergence_(divergence), layouts_(divergence, options), unit_(options.unit) {}

  std::vector<Quad> run() {
    for (BasicBlock* block : divergence_.order().blocks()) {
      for (Instruction& instruction : *block) visit(instruction);
      close(loads_);
      close(stores_);
    }
    return std::move(quads_);
  }

 private:
  /// By base, address space and size of field, and then by offset.
  using Open = MapVector<std::tuple<Value*, unsigned, unsigned>, std::map<int64_t, Instruction*>>;

  void visit(Instruction& instruction) {
    if (!instruction.mayReadOrWriteMemory() || is(&instruction, Primitive::Guard)) return;
    const auto access = access_of(instruction);
    const bool is_plain =
        access && isa<LoadInst, StoreInst>(instruction) && !instruction.isVolatile() && !instruction.isAtomic();
    if (is_plain && access->space() == abi::Space::Param) return;
    const bool reads = is_plain && isa<LoadInst>(instruction);
    close(reads ? stores_ : loads_);
    const uint64_t bytes = is_plain ? access->type->getPrimitiveSizeInBits() / 8 : 0;
    if (bytes < (reads ? 4 : 1) || access->type->isVectorTy() || bytes > 8 || !global_access(instruction) ||
        (reads && row_walk_of(cast<LoadInst>(instruction)))) {
      return close(stores_);
    }
    Value* base = access->address();
    int64_t offset = 0;
    const APInt* constant = nullptr;
    for (Value* rest = nullptr; match(base, m_Add(m_Value(rest), m_APInt(constant))) && constant->isSignedIntN(32);
         base = rest) {
      offset += constant->getSExtValue();
    }
    const std::tuple<Value*, unsigned, unsigned> key(base, static_cast<unsigned>(access->space()), bytes);
    // A store may pass only those that are known to go elsewhere.
    const auto overlaps = [&](const auto& other) { return std::abs(other.first - offset) < int64_t(bytes); };
    if (!reads && !stores_.empty() && (stores_.front().first != key || any_of(stores_.front().second, overlaps)))
      close(stores_);
    (reads ? loads_ : stores_)[key].emplace(offset, &instruction);
  }

  void close(Open& open) {
    for (const auto& [key, accesses] : open) {
      const auto [base, space, bytes] = key;
      if (accesses.size() < 2) continue;
      if (&open == &stores_ && fill_array(base, bytes, accesses)) {
        Quad& whole = quads_.emplace_back(Quad{base, bytes, {}});
        for (auto [offset, store] : accesses) whole.fields.push_back({store, offset});
        continue;
      }
      if (bytes < 4 || !lies_far_apart(base)) continue;
      for (auto first = accesses.begin(); first != accesses.end();) {
        Quad quad = {base, bytes, {}};
        auto next = first;
        for (; next != accesses.end(); ++next) {
          const int64_t distance = next->first - first->first;
          if (distance >= kQuadBytes || distance % bytes != 0) break;
          quad.fields.push_back({next->second, next->first});
        }
        const bool pays = quad.fields.size() >= (&open == &loads_ ? 2 : kQuadBytes / bytes);
        if (pays) quads_.push_back(std::move(quad));
        first = pays ? next : std::next(first);
      }
    }
    open.clear();
  }

  /// The stores are to every field of a small struct, and neighbouring lanes have neighbouring structs.
  bool fill_array(Value* base, int64_t bytes, const std::map<int64_t, Instruction*>& stores) {
    const int64_t size = bytes * std::ssize(stores);
    const auto layout = layouts_.of(base);
    return size <= kQuadBytes && stores.rbegin()->first - stores.begin()->first == size - bytes && layout &&
           layout->groups().size() <= divergence_.width() / 4 && steps_by(*layout, size);
  }

  bool lies_far_apart(Value* base) {
    const unsigned width = divergence_.width();
    const auto layout = layouts_.of(base);
    if (!layout || layout->groups().size() > width / 4) {
      SmallPtrSet<Value*, kMaxSteps> seen;
      const uint64_t step = granule(base, seen);
      return step == 0 || step > kDenseBytes;
    }
    std::set<std::pair<unsigned, int64_t>> places;
    uint64_t step = 0;
    for (auto [leader, offset] : zip(layout->leaders, layout->offsets)) {
      places.emplace(leader, offset);
      step = std::gcd<uint64_t>(step, std::abs(offset));
    }
    return places.size() > width / 2 && step > (unit_.mask_registers ? kDenseBytesWithMaskRegisters : kDenseBytes);
  }

  /// A guess at what the distances between lanes are multiples of. It is 0 for rows of a run-time length, and for
  /// pointers that come from memory.
  uint64_t granule(Value* value, SmallPtrSetImpl<Value*>& seen) const {
    if (divergence_.shape(value).is_uniform() || !seen.insert(value).second) return 0;
    if (seen.size() > kMaxSteps) return 1;
    Value *left = nullptr, *right = nullptr;
    uint64_t constant = 0;
    if (match(value, m_Shl(m_Value(left), m_ConstantInt(constant))) && constant < 32)
      return factor_of(left, seen) << constant;
    if (match(value, m_Mul(m_Value(left), m_ConstantInt(constant)))) return factor_of(left, seen) * constant;
    if (match(value, m_Mul(m_Value(left), m_Value(right))))
      return divergence_.shape(left).is_uniform() || divergence_.shape(right).is_uniform() ? 0 : 1;
    if (match(value, m_ZExtOrSExt(m_Value(left)))) return factor_of(left, seen);
    if (isa<LoadInst>(value)) return 0;
    if (!isa<PHINode>(value) && !match(value, m_Add(m_Value(), m_Value()))) return 1;
    uint64_t common = 0;
    for (Value* part : cast<User>(value)->operands()) common = std::gcd(common, granule(part, seen));
    return common;
  }

  /// What comes from memory and is then extended or scaled is an index.
  uint64_t factor_of(Value* index, SmallPtrSetImpl<Value*>& seen) const {
    return isa<LoadInst>(index) ? 1 : granule(index, seen);
  }

  const Divergence& divergence_;
  Layouts layouts_;
  const VectorUnit& unit_;
  Open loads_;
  Open stores_;
  std::vector<Quad> quads_;
};

void merge(const Quad& quad, SmallVectorImpl<WeakTrackingVH>& unused) {
  const auto earlier = [](const Field& a, const Field& b) { return a.access->comesBefore(b.access); };
  const bool reads = isa<LoadInst>(quad.fields.front().access);
  Instruction* place = (reads ? min_element(quad.fields, earlier) : max_element(quad.fields, earlier))->access;
  IRBuilder<> builder(place);
  const int64_t start = quad.fields.front().offset;
  const auto index = [&](const Field& field) { return builder.getInt32((field.offset - start) / quad.field_bytes); };
  auto* type = FixedVectorType::get(builder.getIntNTy(quad.field_bytes * 8),
                                    reads ? kQuadBytes / quad.field_bytes : quad.fields.size());
  Value* address = start ? builder.CreateAdd(quad.base, builder.getInt64(start)) : &*quad.base;
  Value* pointer = builder.Insert(new IntToPtrInst(address, getLoadStorePointerOperand(place)->getType()));
  if (reads) {
    Value* loaded = builder.CreateAlignedLoad(type, pointer, Align());
    for (const Field& field : quad.fields) {
      field.access->replaceAllUsesWith(
          builder.CreateBitCast(builder.CreateExtractElement(loaded, index(field)), field.access->getType()));
    }
  } else {
    Value* whole = PoisonValue::get(type);
    for (const Field& field : quad.fields) {
      Value* bits = builder.CreateBitCast(field.access->getOperand(0), type->getElementType());
      whole = builder.Insert(InsertElementInst::Create(whole, bits, index(field)));
    }
    builder.CreateAlignedStore(whole, pointer, Align());
  }
  for (const Field& field : quad.fields) {
    unused.emplace_back(getLoadStorePointerOperand(field.access));
    field.access->eraseFromParent();
  }
}

}  // namespace

bool merge_fields(const Divergence& divergence, const Options& options) {
  if (!options.enabled(Optimization::Transposes)) return false;
  const std::vector<Quad> quads = Planner(divergence, options).run();
  SmallVector<WeakTrackingVH> unused;
  for (const Quad& quad : quads) merge(quad, unused);
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(unused);
  return !quads.empty();
}

}  // namespace lockstep::simd
