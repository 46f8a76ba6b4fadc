// Tells an observer what a thread does. Where there is none, these add nothing to the IR.
#pragma once

#include <span>
#include <string_view>

#include "abi/events.h"
#include "compiler/lift/effects.h"

namespace lockstep::lift {

class FunctionLifter;

abi::Observation observation_of(const Builder& builder);
inline bool is_checked(const Builder& builder) { return observation_of(builder) == abi::Observation::Check; }

/// As load() and store(). `how` needs no size.
Values observed_load(Address address, Type type, unsigned count, abi::EventType how = {abi::EventKind::Load});
void observed_store(Address address, std::span<const Value> values, abi::EventType how = {abi::EventKind::Store});

/// `perform` builds the operation on the address that it is given, and returns the old values.
Values observed_atomic(Address address, std::span<const Value> operands, abi::EventType how,
                       const std::function<Values(Address)>& perform);

void observe_branch(Value condition);
void observe_stretch(Builder& builder);

/// An event that only a checker wants. Returns the address as the checker leaves it, or as it was if there is none.
Value tell_checker(abi::EventType type, Value address, std::span<const Value> values = {});

/// The value that the checker gave to the event whose result this is.
Value value_from_checker(Value event, Type type);

bool is_mark(std::string_view function);
/// A call of one of the functions in abi/marks.h.
Value lift_mark(FunctionLifter& caller, std::string_view function, std::span<const Value> arguments);

}  // namespace lockstep::lift
