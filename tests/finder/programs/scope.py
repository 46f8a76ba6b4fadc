"""What the code being written may use: its kernel's launch and memory, its variables, and who runs it together."""

from dataclasses import dataclass, field, replace
from enum import IntEnum
from itertools import count
from math import prod

from .dice import Dice
from .tree import declaration


class Together(IntEnum):
    """The threads that are sure to come to a place as one, unless they have returned."""

    THREAD = 0
    WARP = 1
    BLOCK = 2
    GRID = 3


@dataclass
class Kernel:
    grid: tuple
    block: tuple
    types: dict
    """The types and the makers of statements that this kernel favours, each with its weight."""
    makers: dict
    restricted: bool
    """Whether `m`, the pointer to global memory, is __restrict__."""
    words: int = 0
    numbers: count = field(default_factory=count)

    @property
    def threads(self):
        return prod(self.block)

    @property
    def blocks(self):
        return prod(self.grid)


@dataclass(frozen=True)
class Scope:
    """In a kernel `t` is the thread's index in its block, `b` the block's, `g` the thread's in the grid, and `h` the
    hash that the thread leaves. Device functions have only `in`, `t` and their parameters."""

    dice: Dice
    kernel: Kernel
    variables: tuple = ()
    """Pairs of a type and a name."""
    constants: tuple = ()
    together: Together = Together.GRID
    leavers: Together | None = None
    """Whether threads may return early, singly or as whole warps. Thread 0 never does."""
    depth: int = 0

    def name(self, prefix):
        return f"{prefix}{next(self.kernel.numbers)}"

    def type(self):
        return self.dice.weighted(self.kernel.types)

    def memory(self, words):
        """A pointer to zeroed global memory, aligned to 16 bytes, which is part of the program's result."""
        start = self.kernel.words
        self.kernel.words += (words + 3) // 4 * 4
        return f"(m + {start})"

    def hidden_memory(self, words):
        """Gives a declaration and the name of zeroed global memory that is no part of the result."""
        name = self.name("hidden")
        return declaration(f"__device__ __align__(8) u32 {name}[{words}];"), name

    def inner(self, together, *constants):
        return replace(
            self, together=min(self.together, together), constants=self.constants + constants, depth=self.depth + 1
        )

    @property
    def whole_warps(self):
        return self.kernel.threads % 32 == 0 and self.leavers != Together.THREAD

    def statements(self, least=1, most=2):
        """Each maker gives a statement, or None where it does not fit."""
        made = []
        wanted = self.dice.between(least, most)
        while len(made) < wanted:
            if text := self.dice.weighted(self.kernel.makers)(self):
                made.append(text)
        return "".join(made)
