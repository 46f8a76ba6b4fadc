"""Expressions without side effects.

Nothing here shows a NaN's sign or payload, and no plain product can reach a sum, with which it might be fused.
"""

from .scalars import FLOATS, HALVES, INTEGERS, is_signed, literal, unsigned_for, width
from .tree import declaration, node, setup

# For each type of result: forms whose operands are named by type. `?` stands for a rounding mode. `*` asks
# for an operand from memory: nvcc 13.0 folds ceil(0x1p64) to -0x1p63.
INTRINSICS = {
    "i32": """__popc(u32) __popcll(u64) __clz(i32) __clzll(i64) __ffs(i32) __ffsll(i64) __mulhi(i32,i32)
        __mul24(i32,i32) __hadd(i32,i32) __rhadd(i32,i32) min(i32,i32) max(i32,i32) __float2int_?(f32)
        __double2int_?(f64) __dp4a(i32,i32,i32) ilogbf(f32) __half2int_?(f16) __bfloat162int_?(b16)
        __half2short_?(f16) abs(i16)""",
    "u32": """__brev(u32) __umulhi(u32,u32) __umul24(u32,u32) __uhadd(u32,u32) __usad(u32,u32,u32) __sad(i32,i32,u32)
        __byte_perm(u32,u32,u32) __funnelshift_l(u32,u32,u32) __funnelshift_rc(u32,u32,u32) min(u32,u32) max(u32,i32)
        __float2uint_?(f32) __double2uint_?(f64) __vaddus4(u32,u32) __vsubss2(u32,u32) __vabsdiffu4(u32,u32)
        __vmaxs2(u32,u32) __vcmpgtu4(u32,u32) __half2uint_?(f16) __bfloat162ushort_?(b16)""",
    "i64": """__mul64hi(i64,i64) min(i64,i64) __float2ll_?(f32) __double2ll_?(f64) llrintf(f32) llrint(f64)
        llroundf(f32) lround(f64) __half2ll_?(f16)""",
    "u64": "__umul64hi(u64,u64) __brevll(u64) max(u64,u64) __float2ull_?(f32) __double2ull_?(f64)",
    "f32": """__fadd_?(f32,f32) __fmul_?(f32,f32) __fmul_rn(f32,f32) __fmaf_?(f32,f32,f32) __fdiv_?(f32,f32)
        __fsqrt_?(f32) __frcp_rn(f32) fmaf(f32,f32,f32) sqrtf(f32) fabsf(f32) floorf(f32) ceilf(f32) truncf(f32)
        rintf(f32) roundf(f32) fminf(f32,f32) fmaxf(f32,f32) __saturatef(f32) with_sign(f32,f32) __int2float_?(i32)
        __uint2float_?(u32) __ll2float_?(i64) __ull2float_?(u64) __double2float_?(f64) __uint_as_float(u32)
        fmodf(f32,f32) fdimf(f32,f32) logbf(f32) nextafterf(f32,f32) nearbyintf(f32) min(f32,f32) abs(f32)""",
    "f64": """__dadd_?(f64,f64) __dmul_?(f64,f64) __dmul_rn(f64,f64) __fma_?(f64,f64,f64) fma(f64,f64,f64) sqrt(f64)
        fabs(f64) floor(f64) ceil(*f64) trunc(f64) rint(f64) round(f64) fmin(f64,f64) fmax(f64,f64) with_sign(f64,f64)
        __ll2double_?(i64) __ull2double_?(u64) max(f32,f64) logb(f64) nextafter(f64,f64) __dsqrt_?(f64)""",
    "f16": """__hadd_rn(f16,f16) __hsub(f16,f16) __hmul_rn(f16,f16) __hfma(f16,f16,f16) __hneg(f16) __habs(f16)
        __hmax(f16,f16) __hmin_nan(f16,f16) __hadd_sat(f16,f16) hfloor(f16) hrint(f16) __float2half_?(f32)
        __double2half(f64) __int2half_?(i32) __ull2half_?(u64) __ushort_as_half(u16)""",
    "b16": """__hadd_rn(b16,b16) __hsub(b16,b16) __hmul_rn(b16,b16) __hfma(b16,b16,b16) __hneg(b16) __habs(b16)
        __hmin(b16,b16) htrunc(b16) __float2bfloat16_?(f32) __double2bfloat16(f64) __int2bfloat16_?(i32)
        __ll2bfloat16_?(i64) __ushort_as_bfloat16(u16)""",
    "bool": "isnan(f32) isnan(f64) isinf(f32) isfinite(f64) __hisnan(f16) __hgeu(f16,f16) __hisinf(b16) __hne(b16,b16)",
}
INTRINSICS = {type: forms.split() for type, forms in INTRINSICS.items()}


def expression(scope, type, depth=2):
    dice = scope.dice
    if depth == 0 or dice.chance(15):
        return node(type, leaf(scope, type))
    makers = {conversion: 5, choice: 1}
    if type in INTRINSICS:
        makers[intrinsic] = 1 if type == "bool" else 4
    if type == "bool":
        makers |= {conversion: 1, comparison: 6, logic: 2}
    else:
        makers[integer_operation if type in INTEGERS else float_operation] = 5
    return node(type, dice.weighted(makers)(scope, type, depth - 1))


def index(scope, size=64):
    dice = scope.dice
    position = dice.pick("t", f"t + {dice.below(64)}", f"t * {dice.below(32) * 2 + 1} + {dice.below(64)}", "t / 4")
    return dice.pick(f"({position}) % {size}", f"({position}) % {size}", f"({position}) % {size}", dice.below(size))


def load(scope, type):
    """A value that no compiler can know."""
    dice = scope.dice
    if type == "bool":
        # Its byte may be other than 0 or 1.
        return dice.pick("(@ ? true : false)", "!@", "(@ && t != 5)").replace("@", f"in->bools[{index(scope)}]")
    if width(type) == 128:
        return f"({type})((u128){load(scope, 'u64')} << 64 | {load(scope, 'u64')})"
    table = f"in->{type}s" if type in FLOATS else f"((const {type}*)in->u{width(type)}s)"
    element = f"{table}[{index(scope)}]"
    if type in HALVES or dice.chance(85):
        return element
    return dice.pick(f"__ldg(&{element})", f"({type})*(const volatile {type}*)&{element}")


def constant_table(scope, type):
    name = scope.name("table")
    values = ", ".join(literal(scope.dice, type) for _ in range(4))
    space = scope.dice.pick("__constant__", "__constant__", "__device__", "__device__ const")
    if space.endswith("const") or scope.dice.chance(60):
        made = declaration(f"{space} {type} {name}[4] = {{{values}}};")
    else:
        made = declaration(f"{space} {type} {name}[4];")
        made += setup(f"{{ {type} host[] = {{{values}}}; OK(cudaMemcpyToSymbol({name}, host, sizeof host)); }}")
    return f"{made}{name}[{index(scope, 4)}]"


def leaf(scope, type):
    dice = scope.dice
    names = [name for each, name in scope.variables + scope.constants if each == type]
    if names and dice.chance(55):
        return dice.pick(*names)
    if type not in HALVES and dice.chance(5):
        return constant_table(scope, type)
    return literal(dice, type) if dice.chance(8 if type == "bool" else 25) else load(scope, type)


def cast(source, type, text):
    if source == type:
        return text
    wide = "128" in source + type
    if (source in HALVES and (wide or type in HALVES)) or (type in HALVES and (wide or source == "bool")):
        return cast("f32", type, cast(source, "f32", text))
    return f"({type}){text}"


def conversion(scope, type, depth):
    source = scope.dice.pick(scope.type(), scope.type(), scope.dice.pick(*FLOATS))
    return cast(source, type, expression(scope, source, depth))


def choice(scope, type, depth):
    return f"({expression(scope, 'bool', depth)} ? {expression(scope, type, depth)} : {expression(scope, type, 0)})"


def intrinsic(scope, type, depth):
    name, operands = scope.dice.pick(*INTRINSICS[type]).rstrip(")").split("(")
    name = name.replace("?", scope.dice.pick("rn", "rn", "rz", "ru", "rd"))
    values = [load(scope, each[1:]) if "*" in each else expression(scope, each, depth) for each in operands.split(",")]
    return f"({type}){name}({', '.join(values)})"


def comparison(scope, _, depth):
    type = scope.type()
    operator = scope.dice.pick("<", "<=", ">", ">=", "==", "!=")
    return f"({expression(scope, type, depth)} {operator} {expression(scope, type, 0)})"


def logic(scope, _, depth):
    operator = scope.dice.pick("&&", "||", "!=", "&& !")
    return f"({expression(scope, 'bool', depth)} {operator} {expression(scope, 'bool', depth)})"


def integer_operation(scope, type, depth):
    dice = scope.dice
    a, b = expression(scope, type, depth), expression(scope, type, dice.below(depth + 1))
    wrapping = unsigned_for(type)
    operator = dice.pick("+", "-", "*", "+", "-", "*", "&", "|", "^", "<<", ">>", "/", "%", "~")
    if operator in "+-*":
        return f"({type})(({wrapping}){a} {operator} ({wrapping}){b})"
    if operator in "&|^":
        return f"({type})({a} {operator} {b})"
    if operator == "~":
        return f"({type}){dice.pick('~', '-')}({wrapping}){a}"
    if operator in "/%":
        divisor = dice.pick(f"divisor({b})", dice.pick(2, 3, 7, 10, 64, 100), -5 if is_signed(type) else 127)
        return f"({type})({a} {operator} {divisor})"
    amount = dice.pick(f"((u32){b} % {width(wrapping)})", dice.below(width(wrapping)))
    return f"({type})(({wrapping if operator == '<<' else type}){a} {operator} {amount})"


def float_operation(scope, type, depth):
    a = expression(scope, type, depth)
    if type in FLOATS and scope.dice.chance(25):
        # Division by a constant may become a product.
        return f"({a} / {load(scope, type)})"
    return f"({a} {scope.dice.pick('+', '-', '+ -')} {expression(scope, type, depth)})"


def word(scope, depth=1):
    """An unsigned value that differs between threads."""
    return node("u32", scope.dice.pick("h", "(h + t)", f"bits({expression(scope, scope.type(), depth)})"))
