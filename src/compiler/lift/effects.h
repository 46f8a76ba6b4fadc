// What a thread does besides arithmetic: primitives, memory accesses and branches within one instruction.
// These annotate what they build, so an instruction that is made of them is checked and profiled with no more code.
#pragma once

#include <functional>
#include <initializer_list>
#include <span>
#include <string_view>

#include "abi/annotations.h"
#include "abi/memory.h"
#include "abi/primitives.h"
#include "compiler/lift/value.h"

namespace lockstep::lift {

/// The result is unsigned, or meaningless if the primitive has none.
Value call(Builder& builder, abi::Primitive primitive, std::initializer_list<Value> arguments = {},
           abi::Semantics how = {});
Value call(Builder& builder, abi::Service service, std::span<const Value> arguments = {}, abi::Semantics how = {});

/// Takes up to two integers. The result is U64, and stands for the first.
Value note(Builder& builder, abi::Note kind, std::span<const Value> operands = {});

/// Whatever is built after these, up to the next label, is unreachable.
void end_thread(Builder& builder);
void trap(Builder& builder, abi::FaultKind fault);

struct Address {
  abi::Space space;
  /// U64 or U32, as the space requires.
  Value location;

  Address operator+(uint64_t bytes) const { return {space, location + bytes}; }
};

/// One access of `count` consecutive values, which must be aligned unless it is a surface's.
Values load(Address address, Type type, unsigned count, abi::Semantics how = {});
void store(Address address, std::span<const Value> values, abi::Semantics how = {});

/// Likewise, at an address that is Lockstep's choice and not the program's, such as a texel's or the warp's scratch.
/// It need not be aligned.
Values load_internal(Address address, Type type, unsigned count);
void store_internal(Address address, std::span<const Value> values);

enum class AtomicOperation { Exchange, Add, And, Or, Xor, Min, Max, Increment, Decrement };

/// These return the old value.
Value atomic_integer(AtomicOperation operation, Address address, Value operand, abi::Semantics how);
Value atomic_compare_and_swap(Address address, Value expected, Value desired, abi::Semantics how);
/// Stores `update(old, operand)`. The name must identify the update, which is built once for each module.
Value atomic_update(Address address, Value operand, abi::Semantics how, std::string_view name,
                    const std::function<Value(Value, Value)>& update);

/// It is sequentially consistent, whatever the order that `how` asks for.
void fence(Builder& builder, abi::Semantics how);

/// Builds one side of a branch. All sides yield values of the same types.
using Arm = std::function<Values()>;

/// Builds an access between the fences that its release or acquire needs.
Values with_ordering(Builder& builder, abi::Semantics how, const Arm& access);

Values branch(Value condition, const Arm& if_true, const Arm& if_false);

struct Case {
  uint64_t key;
  Arm arm;
};

Values branch(Value key, std::span<const Case> cases, const Arm& otherwise);

/// Runs the body for each index below the U32 count. It gets the values that it last returned, or the first ones.
Values repeat(Value count, const Values& first, const std::function<Values(Value, Values)>& body);

}  // namespace lockstep::lift
