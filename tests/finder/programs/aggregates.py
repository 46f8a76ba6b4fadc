"""Structs, bit-fields, unions and vector types, passed by value and through pointers."""

from .expressions import expression, index, word
from .scalars import HALVES, literal, width
from .tree import declaration, detail, statement

VECTORS = {
    "char2": "i8",
    "uchar3": "u8",
    "uchar4": "u8",
    "short2": "i16",
    "ushort4": "u16",
    "int2": "i32",
    "int3": "i32",
    "uint4": "u32",
    "float2": "f32",
    "float3": "f32",
    "float4": "f32",
    "longlong2": "i64",
    "double2": "f64",
}


def struct(scope):
    """Gives its name, its declaration, and the type and path of each scalar in it."""
    dice, name = scope.dice, scope.name("Record")
    if dice.chance(30):
        vector = dice.pick(*VECTORS)
        return vector, "", [(VECTORS[vector], axis) for axis in "xyzw"[: int(vector[-1])]]
    members, fields = "", []
    for member in "pqrs"[: dice.between(2, 4)]:
        type = dice.pick(scope.type(), scope.type(), "bool", "u8", "i16")
        if dice.chance(30):
            type = dice.pick("i32", "u32", "u8", "i16", "u64", "i64")
            members += f"{type} {member} : {dice.between(1, width(type))}; "
            fields.append((type, member))
        elif dice.chance(20):
            members += f"{type} {member}[2]; "
            fields += [(type, f"{member}[0]"), (type, f"{member}[1]")]
        else:
            members += f"{type} {member}; "
            fields.append((type, member))
    return name, declaration(f"struct {dice.pick('', '', '', '__align__(16) ')}{name} {{ {members}}};"), fields


def puts(variable, fields):
    return "".join(detail(f"put(h, ({type}){variable}.{path});") for type, path in fields)


def record(scope):
    dice = scope.dice
    name, made, fields = struct(scope)
    fill = "".join(detail(f"r.{path} = {expression(scope, type, dice.below(2))};") for type, path in fields)
    type, path = dice.pick(*fields)
    value, change = expression(scope, type, 1), scope.name("change")
    head = f"__device__ {dice.pick('__noinline__', '__noinline__', '')}"
    by_value = declaration(f"{head} {name} {change}({name} r, {type} x) {{ r.{path} = x; return r; }}")
    pointer = f"{name}* {dice.pick('', '__restrict__')}"
    by_pointer = declaration(f"{head} void {change}({pointer} r, {type} x) {{ r->{path} = x; }}")
    journey = dice.pick(
        f"{by_value}r = {change}(r, {value});",
        f"{by_pointer}{change}(&r, {value});",
        f"{{ {name} pair[2] = {{r, r}}; pair[t & 1].{path} = {value}; r = pair[t >> 1 & 1]; }}",
        f"[&, copy = r]({type} x) mutable {{ copy.{path} = x; if (t & 2) r = copy; }}({value});",
    )
    return statement(f"{made}{{\n{name} r = {{}};\n{fill}{detail(journey)}{puts('r', fields)}}}")


def record_in_memory(scope):
    """Goes through memory that is not part of the result, which therefore shows no padding."""
    name, made, fields = struct(scope)
    fill = "".join(detail(f"r.{path} = {expression(scope, type, 0)};") for type, path in fields)
    store = scope.name("store")
    made += declaration(f"__device__ {name} {store}[{scope.kernel.threads * scope.kernel.blocks}];")
    return statement(f"""{made}{{
        {name} r = {{}};
        {fill}{store}[g] = r;
        r = {store}[g + zero];
        {puts("r", fields)}}}""")


def union(scope):
    dice = scope.dice
    source, type = dice.pick("u8", "u16", "i32", "u64"), dice.pick("i8", "u16", "u32", "i64", "f32", "f64", "u128")
    count = 128 // width(source)
    return statement(f"""{{
        union {{ u64 whole[2]; {source} from[{count}]; {type} to[{128 // width(type)}]; }} u;
        u.whole[0] = {expression(scope, "u64", 0)}, u.whole[1] = {expression(scope, "u64", 0)};
        u.from[{index(scope, count)}] = {expression(scope, source, 1)};
        put(h, u.to[{index(scope, 128 // width(type))}]);
        }}""")


def vector_access(scope):
    vector, words = scope.dice.pick(("uint2", 2), ("uint4", 4), ("uchar4", 1), ("ushort2", 1), ("uint3", 3))
    axes = "xyzw"[: int(vector[-1])]
    slots = scope.memory(scope.kernel.threads * scope.kernel.blocks * words)
    return statement(f"""{{
        {vector} v = ((const {vector}*)in->u32s)[{index(scope, 16)}];
        v.{scope.dice.pick(*axes)} ^= {word(scope)};
        (({vector}*){slots})[g] = make_{vector}({", ".join("v." + axis for axis in reversed(axes))});
        }}""")


def argument(scope):
    """A struct that the host lays out for the kernel. Gives its declaration, parameter, value and use."""
    name, made, fields = struct(scope)
    fields = [(type, path) for type, path in fields if type not in HALVES]
    fill = "".join(f"argument.{path} = {literal(scope.dice, type)};\n" for type, path in fields)
    qualifier = scope.dice.pick("", "const ", "const __grid_constant__ ")
    return made, f"{qualifier}{name} argument", f"{name} argument = {{}};\n{fill}", puts("argument", fields)


MAKERS = {record: 5, record_in_memory: 2, union: 2, vector_access: 2}
