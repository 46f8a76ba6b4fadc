"""The scalar types, under the names that support/kernels.h gives them, and their extreme constants."""

INTEGERS = ("i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "i128", "u128")
FLOATS = ("f32", "f64")
HALVES = ("f16", "b16")

EXACT_IN_FLOAT = (
    "0.0 -0.0 0.5 -0.5 1.0 -1.0 1.5 2.5 -2.5 127.5 128.0 -129.0 255.5 256.0 300.0 -300.0 32768.0 -32769.0 65504.0 "
    "65520.0 70000.0 0x1p24 0x1p31 -0x1p31 0x1.fffffep30 0x1p32 -0x1p32 0x1p63 -0x1p63 0x1p64 0x1p-24 0x1p-126 "
    "0x1p-149 0x1.fffffep127"
).split()
ROUNDED = "0.1 -0.9 3e9 -3e9 1e20 -1e20".split()
ONLY_DOUBLE = "1e300 -1e300 0x1p-1074 2147483647.5 -2147483648.5 4294967295.5 0x1.000001p0 0x1.ffffffp127".split()


def width(type):
    return int(type[1:])


def is_signed(type):
    return type[0] == "i"


def unsigned_for(type):
    """The type in which sums and products of `type` wrap."""
    return f"u{max(width(type), 32)}"


def literal(dice, type):
    if type == "bool":
        return dice.pick("true", "false")
    if type in HALVES:
        return f"{type}({literal(dice, 'f32')})"
    if type in FLOATS:
        if dice.chance(20):
            return f"({type}){dice.pick('INFINITY', '-INFINITY', 'NAN')}"
        if type == "f32":
            return f"({dice.pick(*EXACT_IN_FLOAT, *ROUNDED)}f)"
        return f"({dice.pick(*EXACT_IN_FLOAT, *ROUNDED, *ONLY_DOUBLE)})"
    bits = width(type)
    if bits == 128:
        return f"({type})((u128){literal(dice, 'u64')} << 64 | {literal(dice, 'u64')})"
    near_power = (1 << dice.pick(bits, bits - 1, dice.below(bits))) + dice.between(-1, 1)
    value = dice.pick(dice.below(10), near_power, near_power, dice.below(1 << bits)) % (1 << bits)
    return f"({type}){value:#x}{'ull' if bits == 64 else 'u'}"
