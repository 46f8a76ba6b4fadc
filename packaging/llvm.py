"""The LLVM that a tree is made with and of: its tools for ELF files, and its libraries cut down to what is used."""

import re
import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
HOST_TARGETS = {"x86_64": "X86", "aarch64": "AArch64"}


def run(*command: object) -> str:
    return subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True).stdout


def is_elf(file: Path) -> bool:
    if file.is_symlink() or not file.is_file():
        return False
    with file.open("rb") as stream:
        return stream.read(4) == b"\x7fELF"


@dataclass(frozen=True)
class Symbol:
    name: str
    version: str
    kind: str  # As nm writes it.

    @property
    def is_defined(self) -> bool:
        return self.kind not in "Uwv"

    @property
    def is_inline(self) -> bool:
        """Whether each file that uses it has a copy."""
        return self.kind in "WVu"


@dataclass(frozen=True)
class Llvm:
    tools: Path  # Those that run on this machine.
    prefix: Path  # The one that goes into the tree.
    compiler: str
    cpu: str

    def symbols(self, file: Path) -> list[Symbol]:
        """The dynamic ones."""
        found = []
        for line in run(self.tools / "llvm-nm", "--dynamic", "--portability", "--no-sort", file).splitlines():
            full_name, kind = line.split()[:2]
            name, _, version = full_name.partition("@")
            if kind != "A":  # A version's own name.
                found.append(Symbol(name, version.lstrip("@"), kind))
        return found

    def strip(self, file: Path) -> None:
        run(self.tools / "llvm-objcopy", "--strip-unneeded", file)

    def link(self, output: Path, *arguments: object) -> None:
        # Without the folder, conda-forge's clang takes the static libstdc++, and two copies disagree on error codes.
        flags = ("-O2", "-fPIC", "-fuse-ld=lld", "-Wl,--as-needed,--build-id", f"-L{self.prefix}/lib")
        run(self.compiler, *flags, *arguments, "-o", output)

    def cut_down(self, library: Path, users: Iterable[Path], output: Path, *others: object) -> None:
        """Links a stand-in for libLLVM or libclang-cpp from the static libraries, with only what the users name."""
        offered = {symbol.name: symbol.version for symbol in self.symbols(library) if symbol.is_defined}
        used = [symbol for user in users for symbol in self.symbols(user) if symbol.name in offered]
        needed = {symbol.name for symbol in used if not symbol.is_inline}
        # The others are exported if they come along, since a variable of an inline function must exist only once.
        exported = {symbol.name for symbol in used} | {name for name in offered if name.startswith("__jit_debug_")}
        omitted = {name for name in needed if self.is_omitted(name)}

        family = "LLVM" if library.name.startswith("libLLVM") else "clang"
        words = [f"--undefined={name}" for name in sorted(needed - omitted)]
        words += [f"--defsym={name}=lockstep_nothing" for name in sorted(omitted)]
        with tempfile.TemporaryDirectory() as scratch:
            flags, versions = Path(scratch, "flags"), Path(scratch, "versions")
            flags.write_text("\n".join(words))
            version = next(filter(None, (offered[name] for name in sorted(needed))), "")
            versions.write_text(f"{version} {{ global: {'; '.join(sorted(exported))}; local: *; }};\n")
            self.link(
                output,
                "-shared",
                f"-Wl,@{flags}",
                f"-Wl,--version-script={versions},--undefined-version,--no-undefined,-soname={library.name}",
                "-Wl,--gc-sections,-Bsymbolic-functions,-z,nodelete,-z,now,--strip-all",
                *([f"-isystem{self.prefix}/include", HERE / "omissions.cpp"] if family == "LLVM" else []),
                *others,
                *sorted((self.prefix / "lib").glob(f"lib{family}*.a")),
                *("-lz", "-lzstd", "-ldl", "-lpthread", "-lrt"),
            )
        if absent := needed - {symbol.name for symbol in self.symbols(output) if symbol.is_defined}:
            raise SystemExit(f"The static libraries of {library} lack {', '.join(sorted(absent))}")

    def is_omitted(self, name: str) -> bool:
        """Other CPUs' code generators, and what needs Z3 or libxml2. Nothing that Lockstep asks for uses those."""
        target = re.fullmatch(r"LLVMInitialize(\w+?)(Target(Info|MCA?)?|AsmPrinter|AsmParser|Disassembler)", name)
        if target:
            return target[1] not in ("NVPTX", HOST_TARGETS[self.cpu])
        return "CreateZ3Solver" in name or "windows_manifest" in name
