"""`lockstep python`, `import lockstep` and pytest's plug-in, with no framework."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

TOOLKIT = Path(os.environ["LOCKSTEP"]).resolve().parent.parent / "lib" / "lockstep"
COUNT_DEVICES = """
import ctypes
driver, count = ctypes.CDLL("libcuda.so.1"), ctypes.c_int()
driver.cuInit(0), driver.cuDeviceGetCount(ctypes.byref(count))
print(count.value)
"""


def plain_python(*arguments, cwd=None, first=(), **variables):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [*first, TOOLKIT / "python"]))} | variables
    return subprocess.run([sys.executable, "-B", *arguments], cwd=cwd, env=environment, capture_output=True, text=True)


def test_passes_arguments_and_status(lockstep):
    result = lockstep("python", "-c", "import sys; print(sys.argv[1:]); sys.exit(3)", "a b", "--help")
    assert (result.returncode, result.stdout) == (3, "['a b', '--help']\n")


def test_children_have_it(lockstep):
    parent = "import subprocess, sys; subprocess.run([sys.executable, '-c', sys.argv[1]])"
    assert lockstep("python", "-c", parent, COUNT_DEVICES, LOCKSTEP_DEVICES="3").stdout == "3\n"


def test_children_that_get_its_path_have_it():
    parent = "import lockstep, os, subprocess, sys; os.environ['PYTHONPATH'] = ':'.join(sys.path); "
    parent += "subprocess.run([sys.executable, '-c', 'import sys; print(\"lockstep\" in sys.modules)'])"
    assert plain_python("-c", parent).stdout == "True\n"


def test_import_is_enough():
    assert plain_python("-c", "import lockstep" + COUNT_DEVICES, LOCKSTEP_DEVICES="2").stdout == "2\n"


def test_import_loads_nothing():
    assert "libcuda" not in plain_python("-c", "import lockstep; print(open('/proc/self/maps').read())").stdout


def test_does_nothing_for_a_gpu():
    shows = "import lockstep, os; print(os.environ['CUDA_HOME'])"
    assert plain_python("-c", shows, LOCKSTEP_BACKEND="gpu", CUDA_HOME="theirs").stdout == "theirs\n"


def test_keeps_the_users_sitecustomize(lockstep, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("print('theirs')")
    assert lockstep("python", "-c", "", PYTHONPATH=str(tmp_path)).stdout == "theirs\n"


def test_never_opens_the_vendors(lockstep):
    opens = "import ctypes, sys; ctypes.CDLL(sys.argv[1]); print(open('/proc/self/maps').read())"
    assert f"{TOOLKIT}/lib64/libnvrtc" in lockstep("python", "-c", opens, "/opt/cuda/libnvrtc.so.12").stdout
    assert "does not load NVIDIA's" in lockstep("python", "-c", opens, "/opt/cuda/libnvJitLink.so.13").stderr


def test_names_the_supported_versions(tmp_path):
    (tmp_path / "triton.py").touch()
    (tmp_path / "triton-2.1.0.dist-info").mkdir()
    (tmp_path / "triton-2.1.0.dist-info" / "METADATA").write_text("Name: triton\nVersion: 2.1.0\n")
    message = plain_python("-c", "import lockstep, triton", first=[tmp_path]).stderr
    assert "does not support triton 2.1.0" in message and "pip install 'triton==3.9.*'" in message


def test_says_when_it_comes_too_late(tmp_path):
    (tmp_path / "torch.py").touch()
    assert "before torch" in plain_python("-c", "import torch, lockstep", first=[tmp_path]).stderr


@pytest.mark.parametrize("flags, is_on", [((), False), (("--lockstep",), True), (("-o", "lockstep=true"), True)])
def test_plug_in_is_off_until_asked_for(tmp_path, flags, is_on):
    (tmp_path / "conftest.py").write_text(f"import sys\nassert ('lockstep' in sys.modules) == {is_on}")
    (tmp_path / "test_it.py").write_text("def test_it(): pass")
    arguments = ["-m", "pytest", "-p", "pytest_lockstep", *flags]
    assert plain_python(*arguments, cwd=tmp_path, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1").returncode == 0


def test_check_names_the_scripts_line(lockstep, tmp_path):
    script = tmp_path / "my script.py"
    script.write_text(
        "import ctypes\n"
        "runtime, memory = ctypes.CDLL('libcudart.so'), ctypes.c_void_p()\n"
        "def size():\n"
        "    return ctypes.c_size_t(8)\n"
        "runtime.cudaMalloc(ctypes.byref(memory), size())\n"
        "runtime.cudaMemset(memory, 0, ctypes.c_size_t(9))\n"
    )
    result = lockstep("check", "--json", tmp_path / "found.json", script)
    (finding,) = json.loads((tmp_path / "found.json").read_text())["findings"]
    assert result.returncode == 1
    assert [(Path(note["file"]).name, note["line"]) for note in finding["locations"]] == [
        (script.name, 6),
        (script.name, 5),
    ]


def test_check_lets_a_script_try_a_call(lockstep, tmp_path):
    (tmp_path / "tries.py").write_text("import ctypes\nassert ctypes.CDLL('libcudart.so').cudaSetDevice(7) != 0\n")
    assert lockstep("check", tmp_path / "tries.py").returncode == 0


def test_a_script_has_the_gpus_clock(lockstep, tmp_path):
    (tmp_path / "init.py").write_text(COUNT_DEVICES)
    assert lockstep("run", "--clock", "gpu", tmp_path / "init.py").stderr.startswith("lockstep: times are estimates")


@pytest.mark.parametrize("command", ["run", "check", "profile"])
def test_names_a_missing_script(lockstep, command):
    assert "cannot read 'absent.py'" in lockstep(command, "absent.py").stderr
