"""Usage: licences.py FOLDER FILE...

Copies into the folder the licence of each package, Debian's or conda's, that one of the files came from.
"""

import functools
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

# conda's packages of GCC's libraries have only the exception to these.
GCC_LICENCES = sorted((Path(__file__).resolve().parent / "licences").iterdir())


class Package(NamedTuple):
    name: str
    source: str
    licences: list[Path]


def debian_licences(root: Path, name: str) -> list[Path]:
    notice = root / "usr/share/doc" / name / "copyright"
    cited = {root / path.rstrip(".") for path in re.findall(r"usr/share/common-licenses/[\w.+-]+", notice.read_text())}
    return [notice, *sorted(filter(Path.is_file, cited))]


@functools.cache
def conda_records(prefix: Path) -> list[dict[str, Any]]:
    return [json.loads(record.read_text()) for record in (prefix / "conda-meta").glob("*.json")]


def conda_package(prefix: Path, file: Path) -> Package:
    path = str(file.relative_to(prefix))
    record = next(record for record in conda_records(prefix) if path in record["files"])
    licences = sorted(filter(Path.is_file, Path(record["extracted_package_dir"], "info/licenses").rglob("*")))
    licences += [prefix / name for name in record["files"] if name.startswith("share/licenses/")]
    if "GCC-exception" in record["license"]:
        licences += GCC_LICENCES
    return Package(
        record["name"], f"{record['version']} {record['build']} of conda-forge: {record['license']}", licences
    )


def unpacked_package(root: Path, file: Path) -> Package:
    """One of those that cmake/conda.cmake has taken from Debian."""
    for archive in root.glob("*.deb"):
        name, version, _ = archive.name.split("_")
        if name.removeprefix("lib").split("-")[0] in str(file.relative_to(root)):
            return Package(name, f"{version} of Debian", debian_licences(root, name))
    raise SystemExit(f"{file} is in no package")


def installed_package(file: Path) -> Package:
    def ask(*question: object) -> str:
        return subprocess.run(["dpkg-query", *map(str, question)], stdout=subprocess.PIPE, text=True).stdout

    # dpkg knows some files by their place before /lib became a link.
    owner = ask("--search", f"*{str(file).removeprefix('/usr')}").partition(": ")[0].partition(",")[0]
    if not owner:
        raise SystemExit(f"{file} is in no package")
    name = owner.partition(":")[0]
    return Package(name, ask("--show", "--showformat=${Version}", owner) + " of apt", debian_licences(Path("/"), name))


def package_of(file: Path) -> Package:
    for folder in file.parents:
        if (folder / "conda-meta").is_dir():
            is_unpacked = file.is_relative_to(folder / "debian")
            return unpacked_package(folder / "debian", file) if is_unpacked else conda_package(folder, file)
    return installed_package(file)


def collect(folder: Path, files: list[Path]) -> None:
    for file in files:
        package = package_of(file.resolve())
        if not package.licences:
            raise SystemExit(f"{package.name}'s licence is gone from conda's cache. Remove build/conda, and try again.")
        own = folder / package.name
        own.mkdir(parents=True, exist_ok=True)
        (own / "SOURCE").write_text(f"{package.name} {package.source}\n")
        for licence in package.licences:
            shutil.copyfile(licence, own / licence.name)


if __name__ == "__main__":
    collect(Path(sys.argv[1]), [Path(file) for file in sys.argv[2:]])
