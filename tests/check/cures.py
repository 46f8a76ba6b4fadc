"""Follows the advice that `lockstep check` gives for each bug program, as cures.toml spells it out.

The advice must still be given, and the edited program must have no finding and print the right result. Programs that
hold their own cure, under the macro CURED, are left to judge.py.
"""

import argparse
import os
import sys
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from judge import check

HERE = Path(__file__).resolve().parent


def edited(source, cure):
    for old, new in cure["edits"]:
        assert old in source, f"the program has no {old!r}"
        source = source.replace(old, new)
    if "peek" in cure:
        kind, address = cure["peek"]
        at = source.rindex("\n", 0, source.rindex("cudaFree("))
        show = f'{kind} v; cudaMemcpy(&v, {address}, sizeof v, cudaMemcpyDefault); printf("%g\\n", double(v));'
        source = f"#include <cstdio>\n{source[:at]}\n{{ cudaDeviceSynchronize(); {show} }}{source[at:]}"
    return source


def fault_of(lockstep, program, cure):
    """Empty if the cure works."""
    if not cure:
        return "it has no entry in cures.toml"
    causes = [finding["cause"] for finding in check(lockstep, program)[1]]
    if not any(cure["advice"] in cause for cause in causes):
        return f"the advice is not {cure['advice']!r}, but {causes}"
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, program.name)
        file.write_text(edited(program.read_text(), cure))
        done, _ = check(lockstep, file)
    if done.returncode != 0:
        return f"once cured, its status is {done.returncode}\n{done.stderr}"
    return "" if done.stdout.split() == cure["prints"].split() else f"once cured, it prints {done.stdout!r}"


def main():
    parser = argparse.ArgumentParser(prog="./do cures", description=__doc__)
    parser.add_argument("--lockstep", type=Path, default=HERE.parent.parent / "build/bin/lockstep")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("only", nargs="*", help="just the programs whose names contain one of these")
    options = parser.parse_args()
    cures = tomllib.loads((HERE / "cures.toml").read_text())
    programs = [
        program
        for program in sorted(HERE.glob("*/*.cu"))
        if any(part in program.stem for part in options.only or [""])
        and not any(word in program.read_text() for word in ("// expect: clean", "CURED"))
    ]
    with ThreadPoolExecutor(options.jobs) as pool:
        faults = list(pool.map(lambda each: fault_of(options.lockstep, each, cures.get(each.stem)), programs))
    for program, fault in zip(programs, faults, strict=True):
        if fault:
            print(f"{program.stem}: {fault}")
    print(f"{faults.count('')} of {len(programs)} programs are cured by their advice")
    return any(faults) or not programs


if __name__ == "__main__":
    sys.exit(main())
