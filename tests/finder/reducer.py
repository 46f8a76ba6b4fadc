"""Shrinks a program's tree for as long as it keeps failing."""

import re

from programs.tree import DECLARATION, DETAIL, SETUP, STATEMENT, node, spans

BATCH = 16
COUNTER = re.compile(r"\btrip\d+\b")


def replacements(tree, span, nodes):
    yield "" if span.kind in (STATEMENT, DETAIL) else node(span.kind, f"({span.kind})1")
    within = [each for each in nodes if span.holds(each)]
    functions = [each for each in within if each.kind == DECLARATION]
    for each in within:
        if each.kind == span.kind != DETAIL and not any(function.holds(each) for function in functions):
            yield tree[each.start : each.end]


def simpler_trees(tree):
    """Each differs in one node. The smallest come first."""
    nodes, found = spans(tree), {}
    for span in nodes:
        if span.kind in (DECLARATION, SETUP):
            continue
        for replacement in replacements(tree, span, nodes):
            simpler = tree[: span.start] + replacement + tree[span.end :]
            if len(simpler) < len(tree) and all(f"u32 {name} =" in simpler for name in COUNTER.findall(simpler)):
                found[simpler] = True
    return sorted(found, key=len)


def reduce(tree, failing):
    """`failing` takes trees and gives those of them that fail. It gets many at once, which cost one build."""
    while True:
        candidates = simpler_trees(tree)
        batches = (failing(candidates[i : i + BATCH]) for i in range(0, len(candidates), BATCH))
        failed = next(filter(None, batches), None)
        if not failed:
            return tree
        tree = failed[0]
