"""Statements that concern one thread: results, assignments, and what C++ leaves undefined but nvcc does not."""

from dataclasses import replace

from .expressions import cast, expression, index, load, word
from .scalars import FLOATS, HALVES, INTEGERS, literal, width
from .tree import declaration, detail, statement


def result(scope):
    return statement(f"put(h, {expression(scope, scope.type(), scope.dice.between(1, 3 - min(scope.depth, 1)))});")


def assignment(scope):
    type, name = scope.dice.pick(*scope.variables)
    if type in INTEGERS and width(type) <= 64 and scope.dice.chance(20):
        # The sum is made in floating point, and may not fit on its way back.
        return statement(
            f"{name} {scope.dice.pick('+=', '-=', '*=')} {expression(scope, scope.dice.pick(*FLOATS), 1)};"
        )
    return statement(f"{name} = {expression(scope, type)};")


def product(scope):
    type = scope.dice.pick(*FLOATS, scope.type())
    if type not in FLOATS + HALVES:
        return None
    text = f"({expression(scope, type, 1)} * {expression(scope, type, 1)})"
    if type in FLOATS and scope.dice.chance(30):
        text = f"{scope.dice.pick('ldexp', 'scalbn')}({expression(scope, type, 1)}, {load(scope, 'i8')})"
    return statement(f"put(h, {cast(type, scope.dice.pick(type, 'i32', 'u8', 'i64'), text)});")


def extreme_cast(scope):
    dice = scope.dice
    source, type = dice.pick(*FLOATS, "f32", *HALVES), dice.pick(*INTEGERS[:8])
    if source in FLOATS and dice.chance(10):
        type = dice.pick("i128", "u128")
    value = f"({type}){dice.pick(literal(dice, source), load(scope, source))}"
    if dice.chance(50):
        return statement(f"put(h, {dice.pick('', '(i64)', '(f32)', '0 < ')}{value});")
    # A compiler that takes the value for poison drops the store.
    slots = scope.memory(scope.kernel.threads * scope.kernel.blocks * max(width(type), 32) // 32)
    return statement(f"(({type}*){slots})[g] = {value};")


def undefined_integer(scope):
    """With operands that the compiler cannot know, nvcc gives what the instruction gives."""
    dice = scope.dice
    type = dice.pick("i32", "u32", "i64", "u64")
    a, b = f"in->u64s[{index(scope)}]", f"in->u32s[{index(scope)}]"
    forms = [f"({type}){a} {dice.pick('<<', '>>')} in->u8s[{index(scope)}]"]
    forms += [f"({type}){a} {dice.pick('+', '-', '*')} ({type}){b}", f"abs((i32){b})", f"llabs((i64){a})"]
    forms += [f"({type[0]}32){a} {dice.pick('/', '%')} ({type[0]}32){b}"]
    forms += [
        f"(1u << t % {dice.pick(33, 64)}) - 1",
        "~0u >> (32 - t % 33)",
        "1ull << t % 80",
        "h << t % 32 | h >> (32 - t % 32)",
    ]
    forms += [
        f"((i32){b} * 1103515245 + 12345) {dice.pick('>> 16', '% 100', '/ 65536')}",
        f"h {dice.pick('/', '%')} (t % 3)",
    ]
    return statement(f"put(h, {dice.pick(*forms)});")


def odd_bool(scope):
    """None goes to a function, where nvcc keeps its byte and Lockstep makes it 0 or 1."""
    flag, other = f"in->bools[{index(scope)}]", f"in->bools[{index(scope)}]"
    forms = [f"put(h, {flag} ? 1 : 0);", f"put(h, (i32)!{flag});", f"if ({flag}) h++;", f"h += {flag} || {other};"]
    forms += [f"{{ bool copy = {flag}; put(h, copy ? 7 : 3); }}", f"h += !{flag} + !!{other};"]
    forms += [f"put(h, ({scope.dice.pick('i32', 'u32', 'f32', 'u64')}){flag});", f"h += {flag} + {other};"]
    forms += [f"put(h, {flag} {scope.dice.pick('==', '!=', '&', '^')} {other});"]
    forms += [f"((bool*){scope.memory(scope.kernel.threads * scope.kernel.blocks // 4 + 1)})[g] = {flag};"]
    return statement(scope.dice.pick(*forms))


def overload(scope):
    """Shows in which type a power is taken, but not its last bits."""
    return statement(f"put(h, (bool)isinf(pow({load(scope, 'f32')}, {scope.dice.pick(2, 3, -2, '2.f')})));")


def punning(scope):
    source, type = scope.dice.pick(("u32", "f32"), ("u64", "f64"), ("u64", "i16"), ("u32", "i8"), ("u64", "f32"))
    read = scope.dice.pick(f"*({type}*)&x", f"reinterpret_cast<{type}&>(x)", f"copied<{type}>(x)")
    return statement(f"{{\n{source} x = {expression(scope, source, 1)};\nput(h, {read});\n}}")


def grid_stride(scope):
    """Each thread has its own elements, and may read the one from its last trip."""
    dice, step = scope.dice, scope.kernel.threads * scope.kernel.blocks
    size = dice.pick(step // 2 + 1, step * 2, step * 3 + 5)
    type = dice.pick("u32", "u32", "u8", "u16", "u64")
    stride = dice.pick(f"{step} + zero", step)
    if len(scope.kernel.grid + scope.kernel.block) == 2:
        stride = "gridDim.x * blockDim.x"
    inner = replace(scope, constants=(*scope.constants, ("u32", "(u32)i")))
    forms = [f"p[i] += {expression(inner, type, 1)};", f"p[i] = i < {step} ? h : p[i - {step}] * 3 + i;"]
    forms += ["put(h, p[i] ^= i + h);", f"if ({expression(inner, 'bool', 1)}) {dice.pick('break', 'continue')};"]
    return statement(f"""{{
        {type}* p = ({type}*){scope.memory(size * width(type) // 32 + 1)};
        for ({dice.pick("i32", "u32", "u64")} i = g; i < {size} + zero; i += {stride}) {{
        {detail(dice.pick(*forms))}{detail(dice.pick(*forms[:3]))}}}
        }}""")


def virtual_call(scope):
    base, derived = scope.name("Base"), scope.name("Derived")
    inner = replace(scope, variables=(("u32", "x"), ("u32", "kept")), constants=())
    method = "u32 get(const Inputs* in, u32 t, u32 x) const"
    made = declaration(f"""struct {base} {{
        u32 kept;
        __device__ virtual {method} {{ return {expression(inner, "u32", 1)}; }}
        }};
        struct {derived} : {base} {{
        __device__ {method} override {{ return {expression(inner, "u32", 1)}; }}
        }};""")
    return statement(f"""{made}{{
        {base} first;
        {derived} second;
        first.kept = t, second.kept = h;
        put(h, ({expression(scope, "bool", 1)} ? &first : &second)->get(in, t, h));
        }}""")


def local_array(scope):
    dice, type, name = scope.dice, scope.type(), scope.name("array")
    size = dice.pick(2, 3, 4, 7, 16)
    volatile = "volatile " if type not in HALVES and dice.chance(15) else ""
    element = expression(replace(scope, constants=(*scope.constants, ("u32", "i"))), type, 1 if size < 5 else 0)
    return statement(f"""{{
        {volatile}{type} {name}[{size}];
        {dice.pick("#pragma unroll 1", "#pragma unroll 1", "")}
        for (u32 i = 0; i < {size}; i++) {name}[i] = {element};
        {detail(f"{name}[{word(scope, 0)} % {size}] = {expression(scope, type, 1)};")}
        put(h, ({type}){name}[{word(scope, 0)} % {size}]);
        }}""")


def generic_pointer(scope):
    """One pointer leads to local, shared or global memory, by thread."""
    slots = scope.memory(scope.kernel.threads * scope.kernel.blocks)
    return statement(f"""{{
        u32 mine = t;
        u32* p = {expression(scope, "bool", 1)} ? &mine : t % 3 ? {slots} + g : s + t;
        *p += {word(scope)};
        put(h, *p + mine);
        }}""")


def function(scope, name, type, parameter, qualifier):
    inner = replace(scope, variables=((parameter, "x"),), constants=(("u32", "t"),))
    head = f"__device__ {qualifier} {type} {name}(const Inputs* in, u32 t, {parameter} x)"
    return declaration(f"{head} {{ return {expression(inner, type)}; }}")


def call(scope):
    dice, type, parameter, name = scope.dice, scope.type(), scope.type(), scope.name("f")
    made = function(scope, name, type, parameter, dice.pick("__noinline__", "__noinline__", "__forceinline__", ""))
    if dice.chance(25):
        other = scope.name("f")
        made += function(scope, other, type, parameter, "")
        name = f"({expression(scope, 'bool', 1)} ? {name} : {other})"
    return statement(f"{made}put(h, {name}(in, t, {expression(scope, parameter, 1)}));")


def recursion(scope):
    name = scope.name("descend")
    inner = replace(scope, variables=(("u32", "x"), ("u32", "n")), constants=())
    made = declaration(f"""__device__ u32 {name}(const Inputs* in, u32 t, u32 n, u32 x) {{
        return n == 0 ? x : {name}(in, t, n - 1, {expression(inner, "u32", 1)}) * 3 ^ x;
        }}""")
    return statement(f"{made}put(h, {name}(in, t, {word(scope, 0)} % 4, h));")


MAKERS = {
    result: 8,
    assignment: 6,
    product: 1,
    extreme_cast: 3,
    undefined_integer: 2,
    odd_bool: 2,
    local_array: 2,
    generic_pointer: 1,
    call: 3,
    recursion: 1,
    virtual_call: 1,
    punning: 1,
    overload: 1,
    grid_stride: 3,
}
