#include "tools/profile/machine/selection.h"

#include <algorithm>
#include <initializer_list>

#include "tools/profile/machine/products.h"

namespace lockstep::profile {
namespace {

using gpu::Operation;
using ptx::Instruction;
using ptx::Type;
using enum Operation;

constexpr Selection kFree = {Add, 0};

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

/// Those that its modifiers name, in order.
std::vector<Type> types_of(const Instruction& instruction) {
  std::vector<Type> types;
  for (std::string_view rest = instruction.opcode; rest.find('.') != std::string_view::npos;) {
    rest.remove_prefix(rest.find('.') + 1);
    if (const auto type = ptx::type_named(rest.substr(0, rest.find('.')))) types.push_back(*type);
  }
  return types;
}

Selection select_conversion(const Instruction& instruction, Type to, Type from) {
  if (!is_float(to) && !is_float(from)) return {Logic, instruction.has(".sat") || bits_of(from) < 32 ? 1.F : 0.F};
  if (bits_of(to) == 64 || bits_of(from) == 64) return {ToDouble};
  if (!is_float(from)) return {to == Type::F32 && bits_of(from) == 32 ? ToFloat : ToInteger};
  if (!is_float(to) || instruction.has("i.")) return {ToInteger};
  return {to == Type::F32 ? Float : ToHalf};
}

Selection select_real(const Instruction& instruction, Type type) {
  const std::string_view name = instruction.name();
  const bool is_approximate = instruction.has(".approx") || instruction.has(".full"), flushes = instruction.has(".ftz");
  if (name == "neg" || name == "abs") return kFree;
  if (name == "copysign" || name == "testp") return {Logic};
  if (type == Type::F64) {
    if (is_approximate && flushes) return {Special};
    return {name == "div"     ? DoubleDivide
            : name == "rcp"   ? DoubleReciprocal
            : name == "sqrt"  ? DoubleRoot
            : name == "rsqrt" ? DoubleInverseRoot
                              : Double};
  }
  if (name == "div") return {!is_approximate ? FloatDivide : flushes ? SpecialScaled : FloatDivideApproximate};
  if (name == "sin" || name == "cos") return {SpecialScaled};
  if (is_approximate) return {flushes || name == "tanh" || type != Type::F32 ? Special : SpecialSubnormal};
  if (name == "rcp" || name == "sqrt") return {name == "rcp" ? FloatReciprocal : FloatRoot};
  return {type != Type::F32 ? Half : is_among(name, {"add", "sub", "mul", "fma", "mad"}) ? Float : Logic};
}

Selection select_integer(const Instruction& instruction, Type type) {
  const std::string_view name = instruction.name();
  const float words = bits_of(type) == 64 ? 2 : 1;
  if (type == Type::Pred) return kFree;
  if (name == "div" || name == "rem")
    return {words == 2 ? DivideWide : is_signed(type) ? DivideSigned : DivideUnsigned};
  if (is_among(name, {"mul", "mad", "madc", "mul24", "mad24", "dp4a", "dp2a"}))
    return {instruction.has(".hi") ? MultiplyHigh : Multiply, 2 * words - 1};
  if (is_among(name, {"popc", "clz", "bfind", "brev"})) return {CountBits, words};
  return {is_among(name, {"add", "sub", "neg", "addc", "subc", "shl"}) ? Add : Logic, words};
}

Selection select_access(const Instruction& instruction) {
  const std::string_view name = instruction.name();
  // An argument is an operand, but a pointer is read into registers.
  if (instruction.has(".param")) return {Add, name == "ld" && has_64_bits(instruction) ? 1.F : 0.F};
  if (name == "atom" || name == "red") {
    if (!instruction.has(".shared")) return {GlobalAtomic};
    return {instruction.has(".f") || instruction.has(".bf") ? SharedFloatAtomic : SharedAtomic};
  }
  if (instruction.has(".const")) return {Constant};
  if (instruction.has(".local")) return {Local};
  return {(instruction.has(".shared") && name != "cp") || name.ends_with("matrix") ? Shared : Global};
}

}  // namespace

Selection select(const ptx::Function& function, const Instruction& instruction) {
  const std::string_view name = instruction.name();
  const std::span<const ptx::Operand> operands = function.operands_in(instruction.operands);
  const std::vector<Type> types = types_of(instruction);
  if (name == "mov" && operands.back().kind == ptx::OperandKind::Special)
    return operands.back().text.starts_with("%n") ? kFree : Selection{Coordinate};
  if (name == "mov" || name == "cvta" || (name == "bra" && instruction.guard == ptx::kNone)) return kFree;
  if (is_among(name, {"bra", "brx", "call"})) return {Jump};
  if (instruction.opcode.starts_with("barrier.cluster.arrive"))
    return {instruction.has(".relaxed") ? RelaxedClusterArrival : ClusterArrival};
  if (is_among(name, {"bar", "barrier"}))
    return {instruction.has(".warp") || instruction.has(".arrive") ? Add : Barrier};
  if (name == "membar" || name == "fence")
    return {instruction.has(".cta") || instruction.has(".proxy.async") || instruction.has(".mbarrier") ? Jump : Fence};
  if (name == "shfl" || name == "movmatrix") return {Shuffle};
  if (name == "vote" || name == "activemask") return {Vote};
  if (name == "redux" || name == "match") return {name == "redux" ? Reduce : Match};
  if (is_among(name, {"tex", "tld4", "suld", "sust"})) return {Texture};
  if (is_product(instruction)) return select_product(function, instruction);
  if (instruction.has("wgmma.wait_group") && operands.front().value == 0) return {TensorGroupEnd};
  if (name == "mbarrier") return {Shared};
  if (std::ranges::count(operands, ptx::OperandKind::Address, &ptx::Operand::kind)) return select_access(instruction);
  if (types.empty()) return {Add};
  if (name == "cvt" && types.size() >= 2) return select_conversion(instruction, types[0], types[1]);
  if (name == "selp") return {Logic, has_64_bits(instruction) ? 2.F : 1.F};
  return is_float(types.back()) ? select_real(instruction, types.back()) : select_integer(instruction, types.back());
}

bool has_64_bits(const Instruction& instruction) { return instruction.opcode.ends_with("64"); }

unsigned access_bytes(const Instruction& instruction) {
  const std::vector<Type> types = types_of(instruction);
  return (types.empty() ? 4 : bytes_of(types.back())) * (instruction.has(".v4") ? 4 : instruction.has(".v2") ? 2 : 1);
}

}  // namespace lockstep::profile
