"""Holds the checker to what streams.cu knows of its own races, in streams and as a graph, with more and less screening.

Usage: streams.py LOCKSTEP [FIRST_SEED [SEEDS]]
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path


def main(lockstep, first=0, count=12):
    wrong, verdicts = [], set()
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "streams")
        build = [lockstep, "nvcc", Path(__file__).with_suffix(".cu"), "-o", program]
        subprocess.run(build, env={**os.environ, "LOCKSTEP_BUILD_FOR_CHECK": "1"}, check=True)
        for seed in range(int(first), int(first) + int(count)):
            for form, screening in [([], "always"), (["graph"], "always"), (["graph"], "auto")]:
                command = [lockstep, "check", program, "--", str(seed), *form]
                env = {**os.environ, "LOCKSTEP_SCREEN": screening}
                done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
                verdict = done.stdout.strip()
                verdicts.add(verdict)
                if (done.returncode, "nothing orders" in done.stderr) != (verdict == "race", verdict == "race"):
                    wrong.append(f"seed {seed} {form}, screen {screening}: {verdict}, but\n{done.stderr}")
    assert not wrong, "\n".join(wrong)
    assert verdicts == {"race", "clean"}


if __name__ == "__main__":
    main(*sys.argv[1:])
