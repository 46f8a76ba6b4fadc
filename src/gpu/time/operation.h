#pragma once

#include <cstddef>
#include <cstdint>

namespace lockstep::gpu {

/// The kinds of machine instruction that differ in cost. A division or a root is a routine, but counts as one.
enum class Operation : uint8_t {
  Add,  ///< Of integers, or anything else that several units can do.
  Logic,
  Compare,  ///< For a jump or a predicated instruction.
  Multiply,
  MultiplyHigh,
  CountBits,
  DivideSigned,
  DivideUnsigned,
  DivideSignedAgain,  ///< By a divisor whose reciprocal is at hand.
  DivideUnsignedAgain,
  DivideWide,

  Half,
  Float,
  FloatDivide,
  FloatDivideApproximate,
  FloatReciprocal,
  FloatRoot,
  Special,           ///< One approximate function.
  SpecialScaled,     ///< With a multiplication, as a sine has.
  SpecialSubnormal,  ///< With care for subnormal numbers.

  Double,
  DoubleDivide,
  DoubleReciprocal,
  DoubleRoot,
  DoubleInverseRoot,

  ToHalf,
  ToFloat,
  ToInteger,
  ToDouble,  ///< Or any other conversion with 64 bits on one side.

  // Each counts 1024 multiply-adds.
  TensorHalf,
  TensorTf32,
  TensorByte,
  TensorDouble,
  TensorFp8,
  TensorNibble,
  TensorBit,
  /// A warp's part in `wgmma`, as so many of halves. It lasts as long as it keeps the unit busy.
  TensorGroup,
  TensorGroupEnd,  ///< The wait for the last of those.

  Shuffle,
  Vote,
  Reduce,
  Match,

  // Their passes and traffic are counted apart.
  Shared,
  SharedAtomic,
  SharedFloatAtomic,
  Global,
  GlobalAtomic,
  Local,
  Constant,
  Texture,

  Coordinate,  ///< Reads `threadIdx` or its kin.
  Jump,
  Rejoin,  ///< What a branch adds if lanes may part at it.
  Barrier,
  // What the cluster's barrier takes more than a block's.
  ClusterArrival,
  RelaxedClusterArrival,
  Fence,
};
inline constexpr size_t kOperations = static_cast<size_t>(Operation::Fence) + 1;

}  // namespace lockstep::gpu
