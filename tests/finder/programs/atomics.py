"""Atomics whose outcome does not depend on their order."""

from .expressions import word
from .scope import Together
from .tree import detail, statement

COMMUTING = ("Add", "Add", "Add", "Sub", "Or", "Xor", "Max")


def unused(scope):
    dice = scope.dice
    slots = dice.pick(1, 1, 4, 37)
    place, value = f"{scope.memory(slots * 2)}", word(scope)
    slot = f"{dice.pick('t', 'b', 'h')} % {slots}"
    return statement(
        dice.pick(
            f"atomic{dice.pick(*COMMUTING)}{dice.pick('', '', '_system')}({place} + {slot}, {value});",
            f"atomic{dice.pick(*COMMUTING)}({place} + {slot}, {value});",
            f"atomicMin((i32*){place} + {slot}, (i32){value});",
            f"atomic{dice.pick('Inc', 'Dec')}({place} + {slot}, {dice.pick(5, 1000)});",
            f"atomic{dice.pick('Add', 'Max', 'Xor')}((u64*){place} + {slot}, (u64){value} << 9);",
            f"atomicAdd((f32*){place} + {slot}, (f32)({value} % 16));",
            f"atomicAdd((f64*){place} + {slot}, (f64){value});",
        )
    )


def own(scope):
    """On a word that no other thread touches, every result is known."""
    dice = scope.dice
    place = dice.pick("s + t", f"{scope.memory(scope.kernel.threads * scope.kernel.blocks)} + g")
    steps = ""
    for _ in range(dice.between(2, 3)):
        value = word(scope, 0)
        call = f"atomic{dice.pick(*COMMUTING, 'Exch', 'And', 'Min', 'Inc', 'Dec')}(p, {value})"
        forms = (f"{call};", f"{call};", f"put(h, {call});", f"put(h, atomicCAS(p, t & 1, {value}));")
        steps += detail(dice.pick(*forms, "put(h, *p);", f"*p = {value};"))
    return statement(f"{{\nu32* p = {place};\n{steps}}}")


def ticket(scope):
    """Who gets which ticket is open, but each is given out once."""
    counter, marks = scope.memory(1), scope.memory(32)
    take = scope.dice.pick(f"atomicAdd({counter}, 1)", f"atomicInc({counter}, ~0u)", f"atomicSub({counter}, 3)")
    return statement(f"{{\nu32 mine = {take};\natomicAdd({marks} + mine % 32, mine * mine);\n}}")


def retry(scope):
    if scope.depth > 1:
        return None
    update = scope.dice.pick("expected + x", "max(expected, x)", "(expected + 1) * (x * 2 + 1) - 1")
    return statement(f"""if (t % {max(scope.kernel.threads // 16, 1)} == 0) {{
        u32 *p = {scope.memory(1)}, x = {word(scope)}, seen = *(volatile u32*)p, expected;
        do {{
        expected = seen;
        seen = atomicCAS(p, expected, {update});
        }} while (seen != expected);
        }}""")


def read(scope, place):
    return scope.dice.pick(f"atomicAdd({place}, 0)", f"atomicOr({place}, 0)", f"*(volatile u32*){place}", f"*{place}")


def block_total(scope):
    """A barrier shows the block what its threads have added, also where whole warps have added and returned."""
    if scope.together < Together.BLOCK:
        return None
    dice, start = scope.dice, f"u32* p = {scope.memory(scope.kernel.blocks)} + b;"
    if dice.chance(35):
        start = f"__shared__ u32 total;\nu32* p = &total;\nif (t == 0) total = {dice.below(9)};\n__syncthreads();"
    add = f"atomic{dice.pick(*COMMUTING)}{dice.pick('', '', '_block')}(p, {word(scope)});"
    if scope.leavers == Together.WARP and dice.chance(70):
        add = f"out[g + shift] = h;\nif ({dice.pick('t >= 32', 't / 32 % 2')}) {{\n{add}\nreturn;\n}}"
    elif dice.chance(40):
        add = f"if (t % 3 != 1) {add}"
    after = "__syncthreads();" if scope.depth or dice.chance(50) else ""
    reader = dice.pick("", "if (t == 0) ")
    return statement(f"{{\n{start}\n{add}\n__syncthreads();\n{reader}put(h, {read(scope, 'p')});\n{after}\n}}")


def last_block(scope):
    if scope.together < Together.GRID:
        return None
    dice, blocks = scope.dice, scope.kernel.blocks
    parts, counter, total = scope.memory(blocks), scope.memory(1), scope.memory(1)
    if dice.chance(50):
        give = f"if (t == 0) ((volatile u32*){parts})[b] = {word(scope)};"
        gather = f"for (u32 i = 0; i < {blocks}; i++) *{total} = *{total} * 3 + ((volatile u32*){parts})[i];"
    else:
        give = f"atomicAdd({parts}, {word(scope)});"
        gather = f"*{total} = atomicAdd({parts}, 0);"
    count = dice.pick(f"atomicAdd({counter}, 1)", f"atomicInc({counter}, {blocks - 1})")
    finish = f"{{\n__threadfence();\n{gather}\n}}"
    alone = f"if (t == 0 && {count} == {blocks - 1}) {finish}"
    told = f"""__shared__ bool last;
        if (t == 0) last = {count} == {blocks - 1};
        __syncthreads();
        if (last && t == 0) {finish}"""
    return statement(f"{{\n{give}\n__threadfence();\n__syncthreads();\n{dice.pick(alone, told)}\n}}")


MAKERS = {unused: 5, own: 3, ticket: 2, retry: 1, block_total: 5, last_block: 2}
