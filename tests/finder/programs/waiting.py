"""Flags. Grids are so small that a GPU holds all their blocks at once, so any block may wait for any other.

Each loop that waits has a SPIN, which bounds it on a real GPU.
"""

from .expressions import word
from .scope import Together
from .tree import statement


def peek(scope, place):
    """A plain load will not do: even beside a fence, a GPU may poll with it for ever."""
    forms = [f"*(volatile u32*)({place})"] * 3 + [f"atomicAdd({place}, 0)", f"atomicOr({place}, 0)"]
    return scope.dice.pick(*forms, f"atomicCAS({place}, ~0u, 0)", f"acquire({place})", f"peek({place})")


def raise_flag(scope, place):
    forms = (f"*(volatile u32*)({place}) = 1;", f"atomicExch({place}, 1);", f"atomicAdd({place}, 1);")
    return scope.dice.pick(*forms, f"atomicOr({place}, 1);", f"release({place}, 1);")


def block_waits(scope, ready):
    """Every thread of the block leaves this code only after one of them has found `ready` true."""
    forms = [
        f"if (t == 0) while (!({ready})) SPIN;\n__syncthreads();",
        f"while (!({ready})) SPIN;",
        f"while (!__syncthreads_or(t == 0 && {ready})) SPIN;",
        f"while (__syncthreads_count(t % 32 == 0 && !({ready}))) SPIN;",
        f"while (!__syncthreads_and(t > 0 || {ready})) SPIN;",
        f"""__shared__ u32 seen;
        for (bool go = false; !go; SPIN) {{
        if (t == 0) seen = {ready};
        __syncthreads();
        go = seen;
        __syncthreads();
        }}""",
        f"""__shared__ u32 seen[2];
        for (u32 trip = 0;; trip++, SPIN) {{
        if (t == 0) seen[trip & 1] = {ready};
        __syncthreads();
        if (seen[(trip + zero) & 1]) break;
        }}""",
        f"""__shared__ u32 seen;
        if (t == 0) seen = 0;
        __syncthreads();
        for (bool go = false; !go; SPIN) {{
        if (t == 0 && {ready}) atomicAdd(&seen, 1);
        __syncthreads();
        go = seen;
        __syncthreads();
        }}""",
        f"""volatile u32* relay = {scope.memory(scope.kernel.blocks)} + b;
        for (bool go = false; !go; SPIN) {{
        if (t == 0) *relay = {ready};
        __syncthreads();
        go = *relay;
        __syncthreads();
        }}""",
        f"""u32 kept[2] = {{}};
        while (!kept[zero]) kept[(h * zero) & 1] = {ready}, SPIN;""",
        f"""for (u32 calm = 0; calm < 3; SPIN) {{
        if ({ready}) calm++;
        }}""",
        f"for (u64 tries = 0; tries < 1ull << 40 && !({ready}); tries++) SPIN;",
    ]
    if scope.whole_warps:
        forms += [
            f"while (!__shfl_sync(~0u, t % 32 == 3 && {ready}, 3)) SPIN;",
            f"while (!__any_sync(~0u, t % 32 == 0 && {ready})) SPIN;",
            f"while (__ballot_sync(~0u, t % 32 < 2 && {ready}) != 3) SPIN;",
            f"while (!__reduce_max_sync(~0u, (u32)(t % 32 == 9 && {ready}))) SPIN;",
            f"""for (bool go = false; !go; SPIN) {{
            if (t % 32 == 0) s[t] = {ready};
            __syncwarp();
            go = s[t & ~31];
            __syncwarp();
            }}""",
        ]
    return scope.dice.pick(*forms)


def grid_barrier(scope):
    if scope.together < Together.GRID:
        return None
    blocks = scope.kernel.blocks
    counter, values = scope.memory(1), f"((volatile u32*){scope.memory(blocks)})"
    return statement(f"""{{
        if (t == 0) {{
        {values}[b] = {word(scope)};
        __threadfence();
        {scope.dice.pick(f"atomicAdd({counter}, 1);", f"atomicInc({counter}, 99);")}
        }}
        {block_waits(scope, f"{peek(scope, counter)} == {blocks}")}
        __threadfence();
        put(h, {values}[(b + t) % {blocks}]);
        }}""")


def block_chain(scope):
    """Each block takes a value from the one before it, or from the one after."""
    if scope.together < Together.GRID:
        return None
    blocks = scope.kernel.blocks
    flags, values = scope.memory(blocks), f"((volatile u32*){scope.memory(blocks)})"
    return statement(f"""{{
        u32 turn = {scope.dice.pick("b", f"{blocks - 1} - b")};
        if (turn > 0) {{
        {block_waits(scope, f"{peek(scope, f'{flags} + turn - 1')} != 0")}
        __threadfence();
        put(h, {values}[turn - 1]);
        }}
        if (t == 0) {{
        {values}[turn] = {word(scope)} + h;
        __threadfence();
        {raise_flag(scope, f"{flags} + turn")}
        }}
        }}""")


def thread_chain(scope):
    """A few threads of a block, in one warp or in several, take turns in a fixed order."""
    if scope.together < Together.GRID or scope.leavers is not None or scope.kernel.threads < 4:
        return None
    dice, kernel = scope.dice, scope.kernel
    step = dice.pick(1, min(32, kernel.threads // 4), kernel.threads // 4)
    start = f"u32* baton = {scope.memory(kernel.blocks * 2)} + b * 2;"
    if dice.chance(50):
        start = "__shared__ u32 baton[2];\nif (t < 2) baton[t] = 0;\n__syncthreads();"
    load = dice.pick("*(volatile u32*)baton", "atomicAdd(baton, 0)", "peek(baton)")
    work = f"""__threadfence_block();
        put(h, ((volatile u32*)baton)[1]);
        ((volatile u32*)baton)[1] = h;
        __threadfence_block();
        {dice.pick("atomicAdd(baton, 1);", "*(volatile u32*)baton = turn + 1;")}"""
    wait_then_work = f"while ({load} != turn) SPIN;\n{work}"
    work_in_loop = f"for (;; SPIN) {{\nif ({load} != turn) continue;\n{work}\nbreak;\n}}"
    return statement(f"""{{
        {start}
        if (t % {step} == 0 && t < {step * 4}) {{
        u32 turn = {dice.pick(f"t / {step}", f"3 - t / {step}")};
        {dice.pick(wait_then_work, work_in_loop)}
        }}
        }}""")


def repeated_barrier(scope):
    """In each round all threads add to a total, and read it once every block has arrived."""
    if scope.together < Together.GRID:
        return None
    counter, totals = scope.memory(1), scope.memory(3)
    return statement(f"""for (u32 round = 0; round < {scope.dice.pick(1, 2, 3)} + zero; round++) {{
        atomicAdd({totals} + round, {word(scope)});
        __threadfence();
        __syncthreads();
        if (t == 0) atomicAdd({counter}, 1);
        {block_waits(scope, f"{peek(scope, counter)} >= (round + 1) * {scope.kernel.blocks}")}
        __threadfence();
        put(h, ((volatile u32*){totals})[round]);
        }}""")


def queue(scope):
    """Workers draw items, each of which needs the one before it."""
    if scope.depth > 0:
        return None
    dice, items = scope.dice, scope.dice.pick(5, 24)
    made, counter = scope.hidden_memory(1)
    flags, values = scope.memory(items), f"((volatile u32*){scope.memory(items + 1)})"
    return statement(f"""{made}if ({dice.pick("t == 0", "t % 32 == 0", "t < 3")}) {{
        for (u32 item; (item = atomicAdd({counter}, 1)) < {items};) {{
        while (item > 0 && !{peek(scope, f"{flags} + item - 1")}) SPIN;
        __threadfence();
        {values}[item + 1] = {values}[item] * 5 + item + 1;
        __threadfence();
        {raise_flag(scope, f"{flags} + item")}
        }}
        }}""")


def farewell(scope):
    """Ends a kernel that no thread has left. One thread waits for what all the others do last."""
    dice, threads = scope.dice, scope.kernel.threads * scope.kernel.blocks
    counter, total = scope.memory(1), scope.memory(2)
    give = f"atomicAdd({total}, h);\n__threadfence();\n" if dice.chance(50) else ""
    return statement(f"""if (g != {dice.pick(0, threads // 2, threads - 1)}) {{
        {give}atomicAdd({counter}, 1);
        }} else {{
        while ({peek(scope, counter)} != {threads - 1}) SPIN;
        __threadfence();
        {total}[1] = *(volatile u32*){total};
        }}""")


MAKERS = {grid_barrier: 3, block_chain: 3, thread_chain: 2, repeated_barrier: 2, queue: 2}
