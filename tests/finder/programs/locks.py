"""Locks, for threads of one warp, of one block or of many. What they guard changes alike in any order."""

from .expressions import word
from .scope import Together
from .tree import declaration, statement

# Each takes the two words at `lock`, and runs @ while it holds them.
LOCKS = (
    "while (atomicCAS(lock, 0, 1) != 0) SPIN;\n@\natomicExch(lock, 0);",
    "while (atomicExch(lock, 1)) SPIN;\n@\n*(volatile u32*)lock = 0;",
    "while (atomicOr(lock, 4) & 4) { SPIN; __nanosleep(20); }\n@\natomicAnd(lock, ~4u);",
    "while (atomicCAS(lock, 0, g + 1)) SPIN;\n@\natomicCAS(lock, g + 1, 0);",
    "do {\nwhile (*(volatile u32*)lock) SPIN;\n} while (atomicCAS(lock, 0, 1));\n@\natomicSub(lock, 1);",
    """for (bool done = false; !done; SPIN) {
    if (atomicCAS(lock, 0, 1) == 0) {
    @
    atomicExch(lock, 0);
    done = true;
    }
    }""",
    "u32 mine = atomicAdd(lock, 1);\nwhile (((volatile u32*)lock)[1] != mine) SPIN;\n@\natomicAdd(lock + 1, 1);",
    """u32 mine = atomicInc(lock, ~0u);
    while (atomicAdd(lock + 1, 0) != mine) SPIN;
    @
    atomicExch(lock + 1, mine + 1);""",
    """for (u32 old = *(volatile u32*)lock;; SPIN) {
    u32 seen = atomicCAS(lock, old, old | 1);
    if (seen == old && !(old & 1)) break;
    old = seen;
    }
    @
    atomicAdd(lock, 1);""",
    """for (u32 old = 0;; SPIN) {
    u32 seen = atomicCAS(lock, old & ~1u, old | 1);
    if (seen == (old & ~1u)) break;
    old = seen;
    }
    @
    atomicAdd(lock, 1);""",
    "while (atomicMax(lock, 1)) SPIN;\n@\natomicMin(lock, 0);",
    "while (atomicCAS((u64*)lock, 0, 1ull << 40)) SPIN;\n@\natomicExch((u64*)lock, 0);",
    "while (atomicCAS((u16*)lock + 1, (u16)0, (u16)1)) SPIN;\n@\natomicExch(lock, 0);",
    # Each failed try adds to the word, as taking a ticket would.
    "while (atomicAdd(lock, 1) != 0) { SPIN; __nanosleep(100); }\n@\natomicExch(lock, 0);",
)


def lock(scope):
    if scope.depth > 1:
        return None
    dice, kernel = scope.dice, scope.kernel
    sparse = max(kernel.threads * kernel.blocks // 32, 1)
    contends = dice.pick("t == 0", "t % 32 == 0", f"t < {dice.between(2, 6)}", f"g % {sparse} == 0", "g < 32")
    in_shared = scope.together >= Together.BLOCK and dice.chance(30)
    fence = "__threadfence_block();" if in_shared else "__threadfence();"
    data = "volatile u32* data" if kernel.restricted or dice.chance(60) else "u32* data"
    body = dice.pick(*LOCKS).replace("@", f"{fence}\ndata[0] = data[0] + x;\ndata[1] = data[1] * 3 + 1;\n{fence}")
    made, place, value = "", "guarded" if in_shared else scope.memory(4), word(scope)
    if dice.chance(35):
        name = scope.name("locked")
        head = f"__device__ {dice.pick('', '__noinline__')} void {name}(u32* lock, {data}, u32 g, u32 x)"
        made = declaration(f"{head} {{\nSPINS;\n{body}\n}}")
        body = f"{name}({place}, {place} + 2, g, {value});"
    else:
        body = f"u32 *lock = {place}, x = {value};\n{data} = lock + 2;\n{body}"
    text = f"{made}if ({contends}) {{\n{body}\n}}"
    if in_shared:
        text = f"""{{
            __shared__ __align__(8) u32 guarded[4];
            if (t == 0) guarded[0] = guarded[1] = guarded[2] = guarded[3] = 0;
            __syncthreads();
            {text}
            __syncthreads();
            put(h, guarded[2] + guarded[3]);
            __syncthreads();
            }}"""
    return statement(text)


def block_lock(scope):
    """One thread takes the lock for its whole block."""
    if scope.together < Together.BLOCK:
        return None
    take, give = scope.dice.pick(*(lock for lock in LOCKS if "done" not in lock and "mine" not in lock)).split("@")
    return statement(f"""{{
        u32* lock = {scope.memory(2)};
        volatile u32* data = {scope.memory(scope.kernel.threads)};
        if (t == 0) {{
        {take}__threadfence();
        }}
        __syncthreads();
        data[t] = data[t] + {word(scope)};
        __threadfence();
        __syncthreads();
        if (t == 0) {{{give}
        }}
        }}""")


def peterson(scope):
    """Needs no atomic."""
    threads = scope.kernel.threads * scope.kernel.blocks
    if scope.depth > 1 or threads < 2:
        return None
    made, state = scope.hidden_memory(3)
    return statement(f"""{made}if (g == 0 || g == {scope.dice.pick(1, threads // 2, threads - 1)}) {{
        volatile u32 *wants = {state}, *turn = wants + 2, *data = {scope.memory(1)};
        u32 me = g != 0;
        wants[me] = 1;
        __threadfence();
        *turn = 1 - me;
        __threadfence();
        while (wants[1 - me] && *turn != me) SPIN;
        __threadfence();
        *data = *data + {word(scope)};
        __threadfence();
        wants[me] = 0;
        }}""")


MAKERS = {lock: 6, block_lock: 2, peterson: 1}
