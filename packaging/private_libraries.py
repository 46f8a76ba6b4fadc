"""Gives a tree its own copy of each library that is not part of every Linux.

A process may hold another LLVM or libstdc++, and the loader binds a name to whichever came first. So each copy gets a
new name, as does each of its symbols, in the copy and in all that use it.
"""

import os
import re
import shutil
import tempfile
from pathlib import Path

from llvm import Llvm, is_elf, run

PREFIX = "lockstep_"
SYSTEM_LIBRARIES = ("ld-linux", "libc.so", "libdl.so", "libgcc_s.so", "libm.so", "libpthread.so", "librt.so")
# gdb looks for these.
PUBLIC_SYMBOLS = {"__jit_debug_descriptor", "__jit_debug_register_code"}


def elf_files(tree: Path) -> list[Path]:
    return sorted(filter(is_elf, tree.rglob("*")))


def needed_by(file: Path) -> list[str]:
    return run("patchelf", "--print-needed", file).split()


def private_name(soname: str) -> str:
    return "lib" + PREFIX + soname.removeprefix("lib")


def find_library(soname: str, folders: list[Path]) -> Path:
    for folder in folders:
        if (folder / soname).exists():
            return folder / soname
    raise SystemExit(f"There is no {soname} in {', '.join(map(str, folders))}")


def gather(tree: Path, private: Path, llvm: Llvm, folders: list[Path]) -> list[Path]:
    """Puts what the tree needs into `private`, and returns the files that those were made from."""
    sources = []

    def missing() -> set[str]:
        files = elf_files(tree)
        names = {name for file in files for name in needed_by(file) if not name.startswith(SYSTEM_LIBRARIES)}
        return names - {file.name for file in files}

    def take(start: str) -> Path:
        (soname,) = (name for name in missing() if name.startswith(start))
        sources.append(find_library(soname, folders))
        return sources[-1]

    # clang's library comes first, as it uses LLVM's.
    whole_clang, whole_llvm = take("libclang-cpp"), take("libLLVM")
    llvm.cut_down(whole_clang, elf_files(tree), private / whole_clang.name, whole_llvm)
    llvm.cut_down(whole_llvm, elf_files(tree), private / whole_llvm.name)
    while names := missing():
        for name in names:
            sources.append(find_library(name, folders))
            llvm.strip(Path(shutil.copy(sources[-1], private / name)))
    return sources


def rename_versions(file: Path) -> None:
    """auditwheel takes these for the system's, whichever library has them. For the loader, both sides must agree."""
    versions = re.compile(rb"\0(?:GLIBCXX|CXXABI|ZLIB)_[0-9.]+(?=\0)")
    file.write_bytes(versions.sub(lambda found: found[0].lower(), file.read_bytes()))


def hide(tree: Path, private: Path, llvm: Llvm) -> None:
    libraries = {file.name: file for file in private.iterdir()}
    symbols = {file: llvm.symbols(file) for file in elf_files(tree)}
    names = {symbol.name for file in libraries.values() for symbol in symbols[file] if symbol.is_defined}
    names -= {each.name for table in symbols.values() for each in table if each.version.startswith(("GLIBC_", "GCC_"))}
    names -= PUBLIC_SYMBOLS

    for file, table in symbols.items():
        edits: list[object] = []
        for name in libraries.keys() & needed_by(file):
            edits += ["--replace-needed", name, private_name(name)]
        if file.parent == private:
            edits += ["--set-soname", private_name(file.name)]
        if edits:
            with tempfile.NamedTemporaryFile("w") as renames:
                renames.writelines(f"{name} {PREFIX}{name}\n" for name in names & {symbol.name for symbol in table})
                renames.flush()
                run("patchelf", "--rename-dynamic-symbols", renames.name, file)
            run("patchelf", *edits, file)
        rename_versions(file)
        run("patchelf", "--set-rpath", f"$ORIGIN:$ORIGIN/{os.path.relpath(private, file.parent)}", file)
    for name, file in libraries.items():
        file.rename(private / private_name(name))


def oldest_glibc(tree: Path, llvm: Llvm) -> str:
    """The oldest on which all of the tree loads, with the libgcc_s of its time."""
    versions = {each.version for file in elf_files(tree) for each in llvm.symbols(file) if not each.is_defined}
    minors = {int(version.split(".")[1]) for version in versions if version.startswith("GLIBC_2.")}
    gcc = max(int(version[len("GCC_") :].split(".")[0]) for version in versions if version.startswith("GCC_"))
    # From the manylinux policies.
    minors.add(17 if gcc <= 4 else 26 if gcc <= 7 else 35 if gcc <= 12 else 39)
    return f"2.{max(minors)}"
