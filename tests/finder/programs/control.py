"""Branches, loops and early returns, taken by threads singly, by whole warps or by whole blocks."""

from .expressions import expression, word
from .scope import Together
from .tree import statement

DEEPEST = 2


def selector(scope):
    """An unsigned value, and the threads for which it is the same."""
    dice = scope.dice
    together = min(scope.together, dice.pick(Together.THREAD, Together.THREAD, Together.WARP, *[Together.BLOCK] * 2))
    if together == Together.BLOCK:
        return together, dice.pick(f"(b + {dice.below(4)})", f"(zero + {dice.between(1, 3)})")
    if together == Together.WARP:
        return together, f"(t / 32 + {dice.pick('b', 1, 2)})"
    return together, dice.pick("t", "(t / 3)", word(scope), word(scope))


def branch(scope):
    if scope.depth >= DEEPEST:
        return None
    together, value = selector(scope)
    condition = f"{value} % {scope.dice.pick(2, 3)}"
    if together == Together.THREAD and scope.dice.chance(60):
        condition = expression(scope, "bool")
    inner = scope.inner(together)
    otherwise = f" else {{\n{inner.statements(1, 1)}}}" if scope.dice.chance(40) else ""
    return statement(f"if ({condition}) {{\n{inner.statements()}}}{otherwise}")


def loop(scope):
    if scope.depth >= DEEPEST:
        return None
    dice, i = scope.dice, scope.name("trip")
    together, value = selector(scope)
    inner = scope.inner(together, ("u32", i))
    body = inner.statements()
    if together == Together.THREAD and dice.chance(50):
        # Not a statement of the tree, for it cannot leave its loop.
        body += f"if ({expression(inner, 'bool', 1)}) {dice.pick('break', 'continue')};\n{inner.statements(1, 1)}"
    trips = f"{value} % {dice.pick(3, 4, 5)}"
    if dice.chance(25):
        return statement(f"{{\nu32 {i} = {trips};\ndo {{\n{body}}} while ({i}--);\n}}")
    head = f"for (u32 {i} = 0, n = {trips}; {i} < n; {i}++)"
    return statement(f"{dice.pick('', '', '#pragma unroll 1', '#pragma unroll 2')}\n{head} {{\n{body}}}")


def switch(scope):
    if scope.depth >= DEEPEST - 1:
        return None
    dice = scope.dice
    together, value = selector(scope)
    # It counts as two levels, for it has many bodies.
    inner = scope.inner(together).inner(together)
    first, step = dice.below(3), dice.pick(1, 1, 2)
    labels = [f"case {first + step * i}" for i in range(dice.between(2, 3))] + ["default"]
    cases = "".join(
        f"{label}: {{\n{inner.statements(1, 1)}}}{dice.pick(' break;', ' break;', '')}\n" for label in labels
    )
    return statement(f"switch ({value} % 7) {{\n{cases}}}")


def tangle(scope):
    """A loop with two ways in."""
    if scope.depth >= DEEPEST:
        return None
    i, label, inner = scope.name("trip"), scope.name("middle"), scope.inner(Together.THREAD)
    return statement(f"""{{
        u32 {i} = {word(scope)} % 3;
        if ({expression(scope, "bool", 1)}) goto {label};
        do {{
        {{
        {inner.statements(1, 1)}}}
        {label}: {{
        {inner.statements(1, 1)}}}
        }} while ({i}--);
        }}""")


def early_return(scope):
    dice = scope.dice
    if scope.leavers is None or (scope.leavers == Together.WARP and scope.together < Together.WARP):
        return None
    if scope.leavers == Together.WARP:
        condition = dice.pick("t >= 32", "t / 32 % 2", "t / 32 == b + 1")
    else:
        limit = dice.between(1, scope.kernel.threads)
        condition = dice.pick(f"t >= {limit}", f"t % {dice.between(2, 5)} == 1", f"t && {expression(scope, 'bool', 1)}")
    parting = statement(f"atomicAdd({scope.memory(1)}, h);") if dice.chance(40) else ""
    return statement(f"out[g + shift] = h;\nif ({condition}) {{\n{parting}return;\n}}")


MAKERS = {branch: 4, loop: 4, switch: 1, tangle: 1}
