// The barriers in shared memory that count arrivals and bytes.
#include "compiler/lift/instructions/mbarrier.h"

#include <array>

#include "abi/asynchronous.h"
#include "compiler/lift/addresses.h"

namespace lockstep::lift {
namespace {

using abi::Async;
using abi::Note;
using abi::Strength;
using namespace abi::mbarrier;

Value field(Value state, unsigned shift) { return state >> shift & ones(kCountBits); }

Address read_barrier(Step& step, size_t index) { return read_address(step, index); }
Value read_count(Step& step, size_t index) { return step.read(index, Type::U32).to(Type::U64); }

void lift_init(Step& step) {
  const Value given = read_count(step, 1), count = given & ones(kCountBits);
  const Address barrier = read_barrier(step, 0);
  step.note(note_for(Async::InitBarrier), {to_generic(barrier), count});
  store(barrier, Values{count << kExpectedShift | count << kPendingShift | (given == 0).to(Type::U64)});
}

void lift_invalidate(Step& step) { read_barrier(step, 0); }

void lift_arrive(Step& step) {
  const bool expects = step.has("expect_tx");
  const Value count = step.operand_count() > 2 && !expects ? read_count(step, 2) : step.constant(Type::U64, 1);
  Value change = -(count << kPendingShift);
  if (step.has("arrive_drop")) change = change - (count << kExpectedShift);
  if (expects) change = change + (read_count(step, 2) << kBytesShift);
  step.write(change_barrier(read_barrier(step, 1), change).as(Type::B64));
}

void lift_count_bytes(Step& step) {
  const Value bytes = read_count(step, 1) << kBytesShift;
  change_barrier(read_barrier(step, 0), step.has("expect_tx") ? bytes : -bytes);
}

void lift_test(Step& step) {
  const Address barrier = read_barrier(step, 1);
  const Value phase = step.has("parity") ? read_count(step, 2) : step.read(2, Type::U64);
  if (step.has("try_wait") && step.operand_count() > 3) step.read(3, Type::U32);
  const abi::Semantics how = {.strength = Strength::Block, .acquires = 1};
  const Value state = with_ordering(phase.builder(), how, [&] { return load(barrier, Type::U64, 1, how); }).front();
  const Value has_ended = ((state ^ phase) & 1) != 0;
  step.note(Note::CopiesLanded, {select(has_ended, to_generic(barrier), 0)});
  step.write(has_ended);
}

void lift_pending_count(Step& step) { step.write(field(step.read(1, Type::U64), kPendingShift).to(Type::U32)); }

void trap_if_misused(Value state) {
  const Value bytes = state.as_signed() >> kBytesShift, zero = constant(state.builder(), Type::U32, 0);
  const auto number = [](Misuse misuse) { return static_cast<uint32_t>(misuse); };
  Value misuse = replace_if((bytes < 0) & (field(state, kPendingShift) == 0), number(Misuse::TooManyBytes), zero);
  misuse = replace_if(abs(bytes) > kMaxCount, number(Misuse::BytesOutOfRange), misuse);
  misuse = replace_if((state & kOverdrawn) != 0, number(Misuse::TooManyArrivals), misuse);
  const auto raise = [&] {
    call(state.builder(), abi::Service::Trap, std::array{zero + static_cast<uint32_t>(abi::FaultKind::Trap), misuse});
    return Values();
  };
  branch(misuse != 0, raise, [] { return Values(); });
}

constexpr auto kForms = std::to_array<Form>({
    {"mbarrier.init{.SHARED}.b64", lift_init, Guarding::Branch},
    {"mbarrier.inval{.SHARED}.b64", lift_invalidate},
    {"mbarrier.arrive|arrive_drop{.expect_tx|noComplete}{.release|relaxed}{.cta|cluster}{.SHARED}.b64", lift_arrive,
     Guarding::Branch},
    {"mbarrier.expect_tx|complete_tx{.relaxed}{.cta|cluster}{.SHARED}.b64", lift_count_bytes, Guarding::Branch},
    {"mbarrier.test_wait|try_wait{.parity}{.acquire|relaxed}{.cta|cluster}{.SHARED}.b64", lift_test, Guarding::Branch},
    {"mbarrier.pending_count.b64", lift_pending_count},
});

}  // namespace

Value change_barrier(Address barrier, Value change) {
  note(change.builder(), note_for(Async::ChangeBarrier), std::array{to_generic(barrier), change});
  const abi::Semantics how = {.strength = Strength::Block, .releases = 1};
  const Value before = atomic_update(barrier, change, how, "mbarrier", [](Value old, Value added) {
    const Value state = old + added;
    return select((state >> kPendingShift) == 0, (state ^ 1) | field(state, kExpectedShift) << kPendingShift, state);
  });
  trap_if_misused(before + change);
  return before;
}

Forms mbarrier_forms() { return kForms; }

}  // namespace lockstep::lift
