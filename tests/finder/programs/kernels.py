"""A program that launches one random kernel. Each draws on a few families of statements, so that these meet often."""

from dataclasses import replace

from . import aggregates, atomics, control, cooperation, locks, private, waiting
from .expressions import load
from .scalars import HALVES, INTEGERS
from .scope import Kernel, Scope, Together
from .tree import statement

BLOCKS = [(32,), (64,), (64,), (96,), (128,), (256,), (16, 4), (8, 4, 2), (32, 3), (1,), (7,), (33,), (48,), (10, 10)]
GRIDS = [(1,), (2,), (3,), (4,), (8,), (2, 3), (2, 1, 2), (37,)]
FAMILIES = [
    private.MAKERS,
    aggregates.MAKERS,
    cooperation.BLOCK_MAKERS,
    cooperation.WARP_MAKERS,
    atomics.MAKERS,
    locks.MAKERS,
    waiting.MAKERS,
]


def choose_kernel(dice):
    types = {"u32": 4, "i32": 2, "f32": 3}
    for _ in range(3):
        types[dice.pick(*INTEGERS[:8], "f64", "f64", "bool", *HALVES)] = 3
    if dice.chance(8):
        types[dice.pick("i128", "u128")] = 3
    makers = {private.result: 3, private.assignment: 2, control.early_return: 6}
    for _ in range(dice.between(1, 3)):
        makers |= dice.pick(private.MAKERS, *FAMILIES)
    if dice.chance(70):
        makers |= control.MAKERS
    return Kernel(dice.pick(*GRIDS), dice.pick(*BLOCKS), types, makers, restricted=dice.chance(30))


def linear(index, sizes, shape):
    return [
        f"{index}.x",
        f"{index}.x + {sizes}.x * {index}.y",
        f"{index}.x + {sizes}.x * ({index}.y + {sizes}.y * {index}.z)",
    ][len(shape) - 1]


def program(dice):
    kernel = choose_kernel(dice)
    scope = Scope(dice, kernel)
    scope = replace(scope, variables=tuple((scope.type(), f"v{i}") for i in range(2)), constants=(("u32", "t"),))
    variables = "".join(f"{type} {name} = {load(scope, type)};\n" for type, name in scope.variables)
    out = scope.memory(kernel.threads * kernel.blocks).replace("(m ", "(memory ")

    body = scope.statements(1, 2)
    leavers = dice.pick(None, None, Together.WARP, Together.THREAD)
    body += replace(scope, leavers=leavers).statements(1, 2)
    body += "".join(statement(f"put(h, {name});") for _, name in scope.variables)
    last = atomics.unused(scope) if dice.chance(15) else ""
    if leavers is None and dice.chance(8):
        last += waiting.farewell(scope)
    made, parameter, value, use = "", "u8", "u8 argument = 0;", ""
    if dice.chance(12):
        made, parameter, value, use = aggregates.argument(scope)

    dynamic = dice.chance(20)
    shift = dice.pick(0, 0, 0, 0, 1000, 1 << 20, 1 << 26, 1 << 31)
    const_restrict = dice.pick("const Inputs*", "const Inputs* __restrict__")
    restrict = " __restrict__" if kernel.restricted else ""
    grid, block = (", ".join(map(str, shape)) for shape in (kernel.grid, kernel.block))
    return f"""{made}
        __global__ void kernel({const_restrict} in, u32* out, u32*{restrict} m, u32 shift, u32 zero, {parameter}) {{
        {"extern __shared__ u32 s[];" if dynamic else f"__shared__ u32 s[{kernel.threads}];"}
        const u32 t = {linear("threadIdx", "blockDim", kernel.block)};
        const u32 b = {linear("blockIdx", "gridDim", kernel.grid)};
        const u32 g = b * {kernel.threads} + t;
        u32 h = g * 0x9e3779b1;
        SPINS;
        s[t] = t;
        {variables}{use}{body}out[g + shift] = h;
        {last}}}
        void run() {{
        u32* memory = zeroed_memory({kernel.words});
        @setup{value}
        kernel<<<dim3({grid}), dim3({block}), {kernel.threads * 4 * dynamic}>>>(
        inputs(), {out} - {shift}u, memory, {shift}u, 0, argument);
        show_memory({kernel.words});
        }}"""
