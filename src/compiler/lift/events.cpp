#include "compiler/lift/events.h"

#include <algorithm>
#include <array>
#include <bit>

#include "abi/marks.h"
#include "base/error.h"
#include "compiler/lift/addresses.h"
#include "compiler/lift/builder.h"

namespace lockstep::lift {
namespace {

using abi::Event;
using abi::EventKind;
using abi::EventType;
using abi::Observation;
using abi::Primitive;
using abi::Space;

constexpr unsigned kWordBits = 32;

Value u32(Builder& builder, uint32_t number) { return constant(builder, Type::U32, number); }

void put_values(std::span<const Value> values) {
  Values words;
  unsigned bits = 0;
  for (const Value& value : values) {
    const Value number = value.as_unsigned();
    if (number.bits() > kWordBits) {
      std::ranges::copy(split(number, Type::U32), std::back_inserter(words));
    } else if (bits % kWordBits == 0) {
      words.push_back(number.to(Type::U32));
    } else {
      words.back() = words.back() | number.to(Type::U32) << bits % kWordBits;
    }
    bits += number.bits();
  }
  for (unsigned row = Event::kValue; const Value& word : words) {
    call(word.builder(), Primitive::PutWord, {u32(word.builder(), row++), word});
  }
}

Values get_values(Value event, Type type, unsigned count) {
  Builder& builder = event.builder();
  const unsigned bits = bits_of(type);
  Values words, values;
  for (unsigned row = 0; row * kWordBits < count * bits; ++row) {
    words.push_back(call(builder, Primitive::GetWord, {u32(builder, Event::kValue + row), event}));
  }
  for (unsigned bit = 0; bit < count * bits; bit += bits) {
    const auto rest = std::span(words).subspan(bit / kWordBits);
    const Value number = bits > kWordBits ? join(rest.first(2), Type::U64) : rest.front() >> bit % kWordBits;
    values.push_back(number.to(integer_type(bits, false)).as(type));
  }
  return values;
}

Value emit(EventType type, Value address) {
  Builder& builder = address.builder();
  return call(builder, Primitive::Observe,
              {u32(builder, builder.site), u32(builder, std::bit_cast<uint32_t>(type)), address.to(Type::U64),
               u32(builder, 0)});
}

Value emit_access(EventType how, Address address, unsigned bytes) {
  how.bytes = bytes;
  how.space = static_cast<uint32_t>(address.space);
  return emit(how, to_generic(address));
}

Observation observation_of(Address address) {
  const Observation observation = observation_of(address.location.builder());
  const bool matters = address.space != Space::Param &&  //
                       (address.space != Space::Local || observation == Observation::Check);
  return matters ? observation : Observation::None;
}

unsigned size_of(std::span<const Value> values) { return values.size() * bytes_of(values.front().type()); }

struct Mark {
  std::string_view function;
  EventKind kind;
  size_t arguments;
};

constexpr auto kMarks = std::to_array<Mark>({
    {abi::kUseMark, EventKind::Use, 1},
    {abi::kAlignedMark, EventKind::Aligned, 2},
    {abi::kLocalArrayMark, EventKind::LocalArray, 2},
    {abi::kDeclareMark, EventKind::Declare, 1},
    {abi::kVariableMark, {}, 2},
    {abi::kUndefinedMark, EventKind::Undefined, 0},
});

}  // namespace

Observation observation_of(const Builder& builder) { return builder.observation; }

Values observed_load(Address address, Type type, unsigned count, EventType how) {
  const Observation observation = observation_of(address);
  if (observation != Observation::None) {
    const Value event = emit_access(how, address, count * bytes_of(type));
    if (observation == Observation::Check) return get_values(event, type, count);
  }
  return load(address, type, count, how.strength != abi::Strength::Weak);
}

void observed_store(Address address, std::span<const Value> values, EventType how) {
  const Observation observation = observation_of(address);
  if (observation == Observation::Check) put_values(values);
  if (observation != Observation::None) emit_access(how, address, size_of(values));
  if (observation != Observation::Check) store(address, values, how.strength != abi::Strength::Weak);
}

Values observed_atomic(Address address, std::span<const Value> operands, EventType how,
                       const std::function<Values(Address)>& perform) {
  const Observation observation = observation_of(address);
  if (observation == Observation::Profile) emit_access(how, address, size_of(operands));
  if (observation != Observation::Check) return perform(address);
  put_values(operands);
  const Value event = emit_access(how, address, size_of(operands));
  // The checker's value is zero, but undefined where the memory is.
  const Values taints = get_values(event, integer_type(operands.front().bits(), false), operands.size());
  Values old = perform({Space::Generic, event});
  for (size_t index = 0; index < old.size(); ++index) {
    old[index] = (old[index].as_unsigned() ^ taints[index]).as(old[index].type());
  }
  return old;
}

void observe_branch(Value condition) {
  const Observation observation = observation_of(condition.builder());
  if (observation == Observation::None) return;
  emit({.kind = EventKind::Branch, .only_suspects = observation == Observation::Check}, condition);
}

void observe_stretch(Builder& builder) {
  if (builder.observation == Observation::Profile) emit({EventKind::Stretch}, u32(builder, 0));
}

Value tell_checker(EventType type, Value address, std::span<const Value> values) {
  if (!is_checked(address.builder())) return address;
  put_values(values);
  return emit(type, address);
}

Value value_from_checker(Value event, Type type) { return get_values(event, type, 1).front(); }

bool is_mark(std::string_view function) { return std::ranges::count(kMarks, function, &Mark::function) != 0; }

Value lift_mark(FunctionLifter& caller, std::string_view function, std::span<const Value> arguments) {
  const Mark& mark = *std::ranges::find(kMarks, function, &Mark::function);
  if (arguments.size() != mark.arguments) fail(Blame::User, "'{}' is declared with the wrong parameters", function);
  if (function == abi::kVariableMark) {
    caller.declare_variable(arguments[0], arguments[1]);
    return arguments[0];
  }
  Builder& builder = caller.builder();
  const EventType type = {.kind = mark.kind, .only_suspects = mark.kind == EventKind::Use};
  if (!arguments.empty()) return tell_checker(type, arguments.front(), arguments.subspan(1));
  const Value event = tell_checker(type, constant(builder, Type::U64, 0));
  return is_checked(builder) ? value_from_checker(event, Type::U64) : event;
}

}  // namespace lockstep::lift
