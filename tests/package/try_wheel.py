"""Usage: try_wheel.py [WHEEL]

Installs a wheel, by default the one in build/, in a new environment, and uses it as its users would. It needs nothing
else of the checkout than this folder, and of the system only Python, the C++ headers, CMake and make.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
WHEEL = Path(sys.argv[1] if sys.argv[1:] else next(HERE.parent.parent.glob("build/*.whl"), "no wheel")).resolve()


class Wheel(unittest.TestCase):
    """The tests run in the order of their names."""

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name, "with a space")
        shutil.copytree(HERE / "programs", cls.folder)
        cls.home = cls.folder / "environment"
        subprocess.run([sys.executable, "-m", "venv", cls.home], check=True)

    def shell(self, script, status=0):
        path = f"{self.home / 'bin'}:{os.environ['PATH']}"
        variables = {"PATH": path, "HOME": str(self.folder), "WHEEL": str(WHEEL)}
        command = ["bash", "-ec", script]
        done = subprocess.run(command, cwd=self.folder, env=variables, capture_output=True, text=True, timeout=600)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def tree(self):
        return next(self.home.glob("lib/*/site-packages/lockstep/tree"))

    def use(self):
        self.assertIn("Nothing is wrong", self.shell("lockstep info"))
        self.assertRegex(self.shell("lockstep check overrun.cu", status=1), r"(?s)out-of-bounds.*overrun\.cu:2")
        self.assertIn("matrix_add.cu", self.shell("lockstep profile examples/matrix_add.cu"))
        self.assertEqual(self.shell("lockstep run thrust.cu"), "4950\n")
        self.assertEqual(self.shell("lockstep run nvrtc.cpp -lnvrtc -lcuda"), "42\n")
        self.shell('rm -rf out; eval "$(lockstep env)"; cmake -S project -B out && cmake --build out')
        self.assertEqual(self.shell('eval "$(lockstep env)"; out/main'), "32 1.5\n")

    def test_1_install_and_run(self):
        start = time.monotonic()
        self.shell('pip install --no-index "$WHEEL"')
        installed = time.monotonic()
        shutil.copytree(self.tree() / "share/doc/lockstep/examples", self.folder / "examples")
        self.shell("lockstep run examples/matrix_add.cu")
        print(
            f"[install {installed - start:.1f} s, first run {time.monotonic() - installed:.1f} s] ", end="", flush=True
        )
        self.assertEqual(len(list(self.folder.glob(".cache/lockstep/headers/*/*.pch"))), 2)

    def test_2_use(self):
        self.use()

    def test_3_use_after_moving(self):
        type(self).home = self.home.rename(self.folder / "moved [é]")
        self.shell("lockstep run examples/matrix_add.cu")
        self.use()

    def test_4_the_other_tools(self):
        self.assertEqual(self.shell("lockstep run -Xcompiler -fopenmp openmp.cu"), "3\n")
        self.shell("lockstep nvcc -rdc=true -lib openmp.cu -Xcompiler -fopenmp -o library.a")

    @unittest.skipUnless(shutil.which("g++"), "there is no g++")
    def test_4_the_system_s_linker(self):
        # By its own name, the library is not the small one that stands for it.
        link = "g++ nvrtc.cpp -l:libnvrtc.so.13 -lcuda -o by_gcc"
        self.assertEqual(self.shell(f'eval "$(lockstep env)"; {link}; ./by_gcc'), "42\n")

    def test_5_another_llvm_and_ours_do_not_meet(self):
        self.assertEqual(self.shell("lockstep run -Xlinker --export-dynamic own_llvm.cu -ldl"), "42\n")

    def test_6_libraries_open_by_either_name(self):
        for name in ("libcuda.so", "libcuda.so.1"):
            self.assertEqual(self.shell(f'eval "$(lockstep env)"; python open_driver.py {name}'), "1\n")

    def test_6_nvvm_is_where_a_toolkit_has_it(self):
        nvvm = self.tree() / "lib/lockstep/nvvm"
        self.assertEqual((nvvm / "libdevice/libdevice.10.bc").read_bytes()[:2], b"BC")
        self.assertIn("nvvmVersion", (nvvm / "include/nvvm.h").read_text())
        version = "a = ctypes.c_int(); print(ctypes.CDLL(sys.argv[1]).nvvmVersion(ctypes.byref(a), ctypes.byref(a)))"
        self.assertEqual(self.shell(f"python -c 'import ctypes, sys; {version}' '{nvvm}/lib64/libnvvm.so'"), "0\n")

    def test_6_python(self):
        opens = "import ctypes; print(ctypes.CDLL('libcuda.so.1').cuInit(0))"
        self.assertEqual(self.shell(f'python -c "import lockstep; {opens}"'), "0\n")
        self.assertEqual(self.shell(f'lockstep python -c "{opens}"'), "0\n")

    def test_7_size_and_licences(self):
        self.assertLess(WHEEL.stat().st_size, 100e6)
        names = " ".join(folder.name for folder in (self.tree() / "share/doc/lockstep/licences").iterdir())
        for name in "boost cccl clang clc fmt gemmi gfortran json lld llvm openblas stdc xxhash zlib zstd".split():
            self.assertIn(name, names)

    def test_8_uninstalling_leaves_nothing(self):
        package = self.tree().parent
        self.shell("python -m pip uninstall --yes lockstep-cuda")
        self.assertFalse(package.exists() or (self.home / "bin/lockstep").exists())


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[2:], verbosity=2)
