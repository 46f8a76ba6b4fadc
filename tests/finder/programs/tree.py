"""A program's tree, kept as its text with each node in brackets: ⟦kind¦text⟧.

A statement holds all that keeps it defined, so it may be dropped, or replaced by a statement within it. An expression's
kind is its type, and any other expression of that type may take its place.
"""

import re
from dataclasses import dataclass

STATEMENT = "statement"
DETAIL = "detail"
DECLARATION = "declaration"
SETUP = "setup"
BRACKETS = re.compile("⟦(\\w+)¦|⟧")


def node(kind, text):
    return f"⟦{kind}¦{text}⟧"


def statement(text):
    return node(STATEMENT, text + "\n")


def detail(text):
    """A statement that may be dropped, but not moved out of the one that holds it."""
    return node(DETAIL, text + "\n")


def declaration(text):
    """Is printed before the kernel, for as long as the node that holds it remains."""
    return node(DECLARATION, text + "\n")


def setup(text):
    """Is run by the host before the launch."""
    return node(SETUP, text + "\n")


@dataclass
class Span:
    kind: str
    start: int
    end: int = 0

    def holds(self, other):
        return self.start < other.start < self.end


def spans(tree):
    """Every node, each before those within it."""
    found, unclosed = [], []
    for bracket in BRACKETS.finditer(tree):
        if bracket[1]:
            found.append(Span(bracket[1], bracket.start()))
            unclosed.append(found[-1])
        else:
            unclosed.pop().end = bracket.end()
    return found


def source(tree):
    """The C++ text. Declarations go to the start, and setups to where the tree says @setup, each once."""
    moved = {DECLARATION: "", SETUP: ""}
    kinds, texts = [], [""]
    pieces = BRACKETS.split(tree)
    texts[0] = pieces[0]
    for opened, following in zip(pieces[1::2], pieces[2::2], strict=True):
        if opened:
            kinds.append(opened)
            texts.append("")
        else:
            kind, text = kinds.pop(), texts.pop()
            if kind not in moved:
                texts[-1] += text
            elif text not in moved[kind]:
                moved[kind] += text
        texts[-1] += following
    return indent(moved[DECLARATION] + texts[0].replace("@setup", moved[SETUP]))


def indent(text):
    lines, depth = [], 0
    for line in filter(None, map(str.strip, text.splitlines())):
        lines.append("  " * (depth - line.startswith("}")) + line + "\n")
        depth += line.count("{") - line.count("}")
    return "".join(lines)
