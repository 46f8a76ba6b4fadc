"""Barriers, shared memory and warp collectives.

Between statements a thread may touch only its own element of `s`, the block's shared array.
"""

from .expressions import expression, word
from .scalars import HALVES
from .scope import Together
from .tree import declaration, statement


def neighbour(scope):
    n, step = scope.kernel.threads, scope.dice.between(1, 40)
    return scope.dice.pick(f"{n - 1} - t", f"(t + {step}) % {n}", f"(t ^ {step}) % {n}", f"h % {n}", "t / 2", "0")


def row(scope, may_restrict):
    """An array with an element for each thread of the block, in shared or global memory."""
    if scope.dice.chance(60) or (scope.kernel.restricted and not may_restrict):
        return "s"
    return f"({scope.memory(scope.kernel.threads * scope.kernel.blocks)} + b * {scope.kernel.threads})"


def over_row(scope, body, may_restrict=True):
    """Runs `body`, which changes `x` by way of the row `p`, in place or as a function."""
    dice = scope.dice
    pointer = dice.pick("u32* p", "u32* __restrict__ p", "u32* __restrict__ p", "volatile u32* p")
    if not may_restrict:
        pointer = pointer.replace(" __restrict__", "")
    if dice.chance(40):
        return statement(f"{{\n{pointer} = {row(scope, may_restrict)};\nu32 x = {word(scope)};\n{body}\nput(h, x);\n}}")
    name, qualifier = scope.name("share"), dice.pick("", "", "__forceinline__", "__noinline__")
    made = declaration(f"__device__ {qualifier} u32 {name}({pointer}, u32 t, u32 h, u32 x) {{\n{body}\nreturn x;\n}}")
    return statement(f"{made}put(h, {name}({row(scope, may_restrict)}, t, h, {word(scope)}));")


def exchange(scope):
    if scope.together < Together.BLOCK:
        return None
    n, other = scope.kernel.threads, neighbour(scope)
    unroll = scope.dice.pick("", "#pragma unroll 1", "#pragma unroll 1")
    swap = f"p[t] = x;\n__syncthreads();\nx += p[{other}];\n__syncthreads();"
    overwrite = f"""p[t] = x;
        __syncthreads();
        if (t == 0) p[{n // 2}] += 5;
        __syncthreads();
        x = p[t];"""
    scan = f"""p[t] = x;
        {unroll}
        for (u32 d = 1; d < {min(n, 16)}; d *= 2) {{
        __syncthreads();
        u32 before = t >= d ? p[t - d] : 0;
        __syncthreads();
        p[t] += before;
        }}
        x = p[t];"""
    tree = f"""p[t] = x;
        __syncthreads();
        {unroll}
        for (u32 d = {1 << min(n.bit_length() - 1, 4) >> 1}; d > 0; d /= 2) {{
        if (t < d) p[t] = p[t] * 3 + p[t + d];
        __syncthreads();
        }}
        x = p[0];
        __syncthreads();"""
    body = scope.dice.pick(swap, swap, overwrite, scan, tree)
    # Through a __restrict__ pointer nvcc too takes a thread's own store to last over barriers.
    return over_row(scope, body, may_restrict=body != overwrite)


def typed_exchange(scope):
    if scope.together < Together.BLOCK or scope.leavers is not None:
        return None
    type, name = scope.type(), scope.name("tile")
    return statement(f"""{{
        __shared__ {type} {name}[{scope.kernel.threads}];
        {name}[t] = {expression(scope, type, 1)};
        __syncthreads();
        put(h, {name}[{neighbour(scope)}]);
        __syncthreads();
        }}""")


def barrier(scope):
    if scope.together < Together.BLOCK:
        return None
    if scope.dice.chance(30):
        return statement("__syncthreads();")
    return statement(
        f"put(h, __syncthreads_{scope.dice.pick('count', 'or', 'and')}({expression(scope, 'bool', 1)}) + 0);"
    )


def warp_exchange(scope):
    if scope.together < Together.WARP or not scope.whole_warps:
        return None
    return over_row(scope, f"p[t] = x;\n__syncwarp();\nx += p[t ^ {scope.dice.between(1, 31)}];\n__syncwarp();")


def shuffle(scope):
    if scope.together < Together.WARP or not scope.whole_warps:
        return None
    dice, type = scope.dice, scope.type()
    if type not in ("i64", "u64", "f32", "f64", "i32", *HALVES):
        type = "u32"
    kind, lane = dice.pick("", "_up", "_down", "_xor"), dice.pick(dice.below(32), dice.pick(1, 2, 16), "h % 32")
    value = expression(scope, type, 1)
    return statement(f"put(h, __shfl{kind}_sync(~0u, {value}, {lane}{dice.pick('', '', ', 16', ', 4')}));")


def collective(scope, mask):
    dice = scope.dice
    vote = f"__{dice.pick('ballot', 'any', 'all')}_sync({mask}, {expression(scope, 'bool', 1)})"
    match = f"__match_any_sync({mask}, {word(scope)} % 5)"
    total = f"__reduce_{dice.pick('add', 'min', 'max', 'and', 'or', 'xor')}_sync({mask}, {word(scope)})"
    return dice.pick(vote, vote, match, total)


def vote(scope):
    if scope.together < Together.WARP or not scope.whole_warps:
        return None
    return statement(f"put(h, {collective(scope, '~0u')});")


def part_of_warp(scope):
    if scope.together < Together.WARP or scope.leavers == Together.THREAD:
        return None
    n = scope.kernel.threads
    present = f"t < {n // 32 * 32} ? ~0u : {(1 << n % 32) - 1:#x}u" if n % 32 else "~0u"
    from_leader = f"__shfl_sync(mask, {word(scope)}, {scope.dice.pick('__ffs(mask) - 1', '31 - __clz(mask)')})"
    return statement(f"""{{
        bool joins = {expression(scope, "bool", 1)};
        u32 mask = __ballot_sync({present}, joins);
        if (joins) put(h, {scope.dice.pick(from_leader, collective(scope, "mask"))});
        }}""")


BLOCK_MAKERS = {exchange: 6, typed_exchange: 2, barrier: 3}
WARP_MAKERS = {warp_exchange: 2, shuffle: 4, vote: 3, part_of_warp: 3}
