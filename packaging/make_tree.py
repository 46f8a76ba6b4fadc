"""Makes the self-contained tree of a build, and what the wheel, the tarball and the .deb are packed from."""

import argparse
import json
import shutil
from pathlib import Path

import licences
import private_libraries
import without_links
from llvm import HERE, Llvm, run

# Of clang's run-time libraries: those for -fsanitize=address, thread and undefined, and for coverage.
RUNTIMES = ("asan", "builtins", "profile", "tsan", "ubsan_standalone")
# conda-forge's clang would look for conda's libraries, and any clang for the system's linker.
CLANG_SETTINGS = "--target={cpu}-linux-gnu\n-fuse-ld=lld\n-Wno-gcc-install-dir-libstdcxx\n"


def add_compiler(toolkit: Path, llvm: Llvm) -> list[Path]:
    """Returns a file of each package that something was taken from."""
    sources = []

    def take(source: Path, copy: Path) -> Path:
        sources.append(source)
        copy.unlink(missing_ok=True)
        return Path(shutil.copy(source, copy))

    for tool in list((toolkit / "llvm/bin").iterdir()):
        llvm.strip(take(tool.resolve(), tool))
    (toolkit / "llvm/bin/clang++.cfg").write_text(CLANG_SETTINGS.format(cpu=llvm.cpu))

    (theirs,) = (llvm.prefix / "lib/clang").glob("22")
    ours = toolkit / "llvm/lib/clang" / theirs.name
    shutil.copytree(theirs / "include", ours / "include")
    (ours / "lib/linux").mkdir(parents=True)
    runtimes = [file for name in RUNTIMES for file in (theirs / "lib/linux").glob(f"*.{name}*-{llvm.cpu}.a*")]
    for file in runtimes:
        shutil.copy(file, ours / "lib/linux")
        if file.suffix == ".a":
            run(llvm.tools / "llvm-objcopy", "--strip-debug", ours / "lib/linux" / file.name)
    sources += [theirs / "include/stddef.h", runtimes[0]]

    # Programs link with OpenMP's runtime, so it keeps its names.
    for header in (llvm.prefix / "include").glob("omp*.h"):
        shutil.copy(header, ours / "include")
    run("patchelf", "--set-soname", "libomp.so", take(llvm.prefix / "lib/libomp.so", toolkit / "lib64/libomp.so"))
    return sources


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("cmake", "build", "output", "tools", "llvm"):
        parser.add_argument(f"--{name}", type=Path, required=True)
    parser.add_argument("--library-folders", type=Path, nargs="+", required=True)
    for name in ("compiler", "cpu", "version"):
        parser.add_argument(f"--{name}", required=True)
    arguments = parser.parse_args()
    llvm = Llvm(arguments.tools, arguments.llvm, arguments.compiler, arguments.cpu)

    output = arguments.output
    tree, wheel = output / "tree", output / "wheel"
    toolkit = tree / "lib/lockstep"
    shutil.rmtree(output, ignore_errors=True)
    run(arguments.cmake, "--install", arguments.build, "--prefix", tree)
    if not (toolkit / "include/cccl").is_dir():
        raise SystemExit("A package must have CCCL, which could not be downloaded.")
    (toolkit / "lib64/libstdc++.so.6").unlink(missing_ok=True)  # See cmake/portable.cmake.

    sources = add_compiler(toolkit, llvm)
    private = toolkit / "private"
    private.mkdir()
    sources += private_libraries.gather(tree, private, llvm, arguments.library_folders)
    private_libraries.hide(tree, private, llvm)
    licences.collect(tree / "share/doc/lockstep/licences", sources)

    without_links.copy_without_links(tree, wheel / "tree", llvm)
    # Where pip puts packages, from its folder for commands: for an environment or a user, and for --target.
    packages = "{../lib*/python3*/*-packages,..}"
    command = f"{packages}/lockstep_cuda-{arguments.version}.dist-info/../lockstep/tree/bin/lockstep"
    without_links.write_launcher(wheel / "lockstep", command, llvm)

    glibc = private_libraries.oldest_glibc(wheel, llvm)
    (wheel / "tag").write_text(f"py3-none-manylinux_{glibc.replace('.', '_')}_{llvm.cpu}")
    facts = {"tree": tree, "folder": output.parent, "version": arguments.version, "cpu": llvm.cpu, "glibc": glibc}
    quoted = {name: json.dumps(str(value), ensure_ascii=False) for name, value in facts.items()}
    settings = "".join(f"set({name} {value})\n" for name, value in quoted.items())
    for generator in ("TGZ", "DEB"):
        text = f"{settings}set(generator {generator})\n" + (HERE / "cpack.cmake").read_text()
        (output / f"{generator}.cmake").write_text(text)


if __name__ == "__main__":
    main()
