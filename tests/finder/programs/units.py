"""Puts programs, each in a namespace of its own, into one source file that needs no other."""

from pathlib import Path

from . import kernels, streams
from .dice import Dice
from .tree import source

SUPPORT = Path(__file__).parent.parent / "support"
LIBRARIES = ["-lcublas", "-lcufft", "-lcurand"]


def tree_of(seed):
    dice = Dice(seed)
    return (streams if dice.chance(15) else kernels).program(dice)


def uses_streams(tree):
    return tree.startswith("using namespace streams")


def libraries(trees):
    return LIBRARIES if any(map(uses_streams, trees.values())) else []


def unit(trees):
    """`trees` has a tree for each number that the executable takes as an argument."""
    headers = ["harness.h"]
    if not all(map(uses_streams, trees.values())):
        headers.append("kernels.h")
    if libraries(trees):
        headers.append("streams.h")
    parts = [(SUPPORT / header).read_text() for header in headers]
    parts += [f"namespace program{seed} {{\n{source(tree)}}}\n" for seed, tree in trees.items()]
    table = ", ".join(f"{{{seed}, program{seed}::run}}" for seed in trees)
    parts.append(f"int main(int argc, char** argv) {{ return run_programs({{{table}}}, argc, argv); }}\n")
    flags = f"// flags: {' '.join(LIBRARIES)}\n" if libraries(trees) else ""
    return flags + "\n".join(parts)
