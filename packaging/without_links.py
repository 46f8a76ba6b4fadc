"""A wheel cannot hold symbolic links or empty folders, so its tree has stand-ins for them."""

import json
import os
import shutil
import tempfile
from pathlib import Path

from llvm import HERE, Llvm, is_elf, run


def write_launcher(output: Path, pattern: str, llvm: Llvm) -> None:
    """A program that becomes the one that the pattern names, from its own folder."""
    llvm.link(output, "-xc", HERE / "launcher.c", f"-DTARGET={json.dumps(pattern)}", "-Wl,--strip-all")
    run("patchelf", "--remove-rpath", output)


def write_alias(output: Path, library: Path, llvm: Llvm) -> None:
    """libNAME.so. Programs that link with it need only the library; for dlopen it has that library's functions."""
    names = [symbol.name for symbol in llvm.symbols(library) if symbol.kind in "TWi"]
    with tempfile.NamedTemporaryFile("w") as functions:
        functions.writelines(f"ALIAS({number}, {json.dumps(name)})\n" for number, name in enumerate(names))
        functions.flush()
        place = os.path.relpath(library, output.parent)
        defines = (f"-DLIBRARY={json.dumps(place)}", f"-DFUNCTIONS={json.dumps(functions.name)}")
        flags = f"-Wl,--strip-all,-soname={library.name}"
        llvm.link(output, "-shared", flags, *defines, "-xc", HERE / "alias.c", "-ldl")
    run("patchelf", "--remove-rpath", output)


def write_folder(output: Path, folder: Path, llvm: Llvm) -> None:
    """For a link such as nvvm/lib64, of which only that part's own files are wanted."""
    output.mkdir()
    for file in folder.glob(f"*{output.parent.name}*.*"):
        if ".so" in file.name:
            write_alias(output / file.name, max(folder.glob(f"{file.name}*")), llvm)
        else:
            shutil.copy(file, output)


def copy_without_links(tree: Path, copy: Path, llvm: Llvm) -> None:
    shutil.copytree(tree, copy, symlinks=True, copy_function=os.link)
    # This layout only repeats include and lib64.
    shutil.rmtree(copy / "lib/lockstep/targets")
    launchers: dict[str, Path] = {}
    for path in sorted(copy.rglob("*")):
        if path.is_symlink():
            target = os.readlink(path)
            original = path.resolve(strict=True)
            path.unlink()
            if original.is_dir():
                write_folder(path, original, llvm)
            elif path.name.startswith("libcuda-"):  # Only Lockstep opens these, and by this name.
                (path.parent / target).rename(path)
            elif path.suffix == ".so":
                write_alias(path, path.parent / target, llvm)
            elif path.suffix == ".bc":
                shutil.copy(path.parent / target, path)
            elif not is_elf(original):
                shutil.copy(original, path)
            elif target in launchers:
                shutil.copy(launchers[target], path)
            else:
                write_launcher(launchers.setdefault(target, path), target, llvm)
        elif path.is_dir() and not any(path.iterdir()):
            (path / "README").write_text("Build tools look for this folder.\n")
