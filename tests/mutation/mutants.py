"""Finds the barriers, guards, atomics and waits of a CUDA source, each as an edit that removes it."""

import re
from dataclasses import dataclass

KINDS = ("barrier", "guard", "atomic", "wait")


@dataclass(frozen=True)
class Edit:
    kind: str
    start: int
    end: int
    text: str

    def apply(self, source):
        """Lines keep their numbers."""
        return source[: self.start] + self.text + "\n" * source.count("\n", self.start, self.end) + source[self.end :]


def without_comments(source):
    """Blanks those and the strings, so that positions stay."""
    pattern = r"""(?s)//[^\n]*|/\*.*?\*/|R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\])'"""
    return re.sub(pattern, lambda found: re.sub(r"[^\n]", " ", found[0]), source)


def end_of_group(code, start):
    """Just past the bracket that closes the one at `start`."""
    depth = 0
    for bracket in re.compile(r"[(){}]").finditer(code, start):
        depth += 1 if bracket[0] in "({" else -1
        if depth == 0:
            return bracket.end()
    raise ValueError(f"the bracket at {start} is never closed")


def calls(code, pattern):
    """The start of each call, the start of its arguments' bracket, and its end."""
    for found in re.finditer(rf"(?<![\w.:])(?:{pattern})\s*\(", code):
        yield found.start(), found.end() - 1, end_of_group(code, found.end() - 1)


def barriers(code):
    names = r"__syncthreads|__syncwarp|__threadfence\w*|[\w:]+(?:\(\))?\.sync|cg::sync"
    return [Edit("barrier", start, end, "(void)0") for start, _, end in calls(code, names)]


def guards(code):
    """The conditions in device code that only compare sizes. Every thread then does the guarded work."""
    heads = re.finditer(r"__(?:global|device)__[^;{=]*\)[\w\s]*\{", code)
    bodies = [range(head.end(), end_of_group(code, head.end() - 1)) for head in heads]
    comparison = r"[\w\s.+\-*/]+[<>]=?[\w\s.+\-*/]+"
    edits = []
    for _, start, end in calls(code, "if"):
        is_guard = re.fullmatch(rf"\({comparison}((&&|\|\|){comparison})*\)", code[start:end])
        if is_guard and any(start in body for body in bodies):
            leaves = re.match(r"\s*\{?\s*(return|continue|break)\b", code[end:])
            edits.append(Edit("guard", start, end, "(false)" if leaves else "(true)"))
    return edits


def atomics(code):
    """See plain_atomics.h."""
    found = re.finditer(r"\batomic(Add|Sub|Max|Min|Or|And|Xor|Exch|Inc|Dec|CAS)(?:_block|_system)?(?=\s*\()", code)
    return [Edit("atomic", each.start(), each.end(), f"plain{each[1]}") for each in found]


def waits(code):
    host = r"cuda(?:Device|Stream|Event)Synchronize|cudaStreamWaitEvent"
    edits = [Edit("wait", start, end, "cudaSuccess") for start, _, end in calls(code, host)]
    edits += [Edit("wait", start, end, "(void)0") for start, _, end in calls(code, r"__pipeline_wait_prior|\w+\.join")]
    for first, start, end in calls(code, "while"):
        spins = re.match(r"\s*(\{\s*\}|;)", code[end:]) and not code[:first].rstrip().endswith("}")
        if spins:
            edits.append(Edit("wait", start, end, "(false)"))
    return edits


def edits_of(source):
    code = without_comments(source)
    return barriers(code) + guards(code) + atomics(code) + waits(code)
