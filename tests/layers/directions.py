"""Holds each folder of src/ to what docs/architecture.md lets it use, which must be above it in that table."""

import re
import sys
from pathlib import Path

root = Path(sys.argv[1])
allowed = {}
for folder, uses in re.findall(r"(?m)^\| `src/(\w+)` \|.*\|(.*)\|$", (root / "docs" / "architecture.md").read_text()):
    named = set(re.findall(r"\w+", uses))
    assert named <= allowed.keys(), f"{folder} may use {named - allowed.keys()}, which is not above it"
    allowed[folder] = named | {folder, "abi", "support"}

files = [file for file in (root / "src").rglob("*") if file.suffix in (".h", ".cpp")]
assert files
for file in files:
    folder = file.relative_to(root / "src").parts[0]
    used = set(re.findall(r'#include "(\w+)/', file.read_text()))
    assert used <= allowed[folder], f"{file} uses {used - allowed[folder]}"
