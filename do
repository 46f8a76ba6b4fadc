#!/usr/bin/env bash
# Builds, tests and runs Lockstep, installing the packages that are missing: with apt if it can, else from conda-forge.
set -euo pipefail

root=$(dirname "$(readlink -f "$0")")
build=$root/build
cccl_installer=$root/src/toolchain/install_cccl.sh
# shellcheck source=packaging/toolchain.sh
source "$root/packaging/toolchain.sh"

build_packages=(ccache clang-22 cmake gemmi-dev libboost-context-dev libclang-22-dev libclang-rt-22-dev libclc-22 libfmt-dev
  libgfortran-12-dev libomp-22-dev libopenblas-serial-dev libxxhash-dev lld-22 llvm-22-dev ninja-build nlohmann-json3-dev
  python3 python3-pip)
test_packages=(chromium g++ gdb lcov libcli11-dev libgmock-dev libgtest-dev libmpfr-dev libopenmpi-dev libstdc++-12-dev-arm64-cross
  make meson openmpi-bin python3-dev python3-venv qemu-user)
lint_packages=(clang-format-22 clang-tidy-22 git mypy python3-venv shellcheck)
bench_packages=(ocl-icd-opencl-dev)

# GCC's headers and fmt are Debian 12's versions, so that what compiles with one set of packages does with the other.
conda=$build/conda
conda_platform=linux-$(uname -m)
conda_platform=${conda_platform/x86_/}
conda_build_packages=(ccache clangdev=22 cmake compiler-rt=22 fmt=9 libboost-devel "libgcc-devel_$conda_platform=12" libgfortran5
  "libstdcxx-devel_$conda_platform=12" lld=22 llvm-openmp=22 llvmdev=22 ninja nlohmann_json=3.11 'patchelf>=0.18' pip
  'python>=3.11' "sysroot_$conda_platform=2.17" xxhash zlib zstd)
conda_test_packages=(cli11 gdb gmock gtest gxx=12 lcov make meson mpfr openmpi)

usage() {
  cat <<'END'
Usage: ./do COMMAND
  build                          build build/bin/lockstep
  run [FLAGS] FILE.cu [-- ARGS]  build, then compile and run a CUDA program
  test [CTEST FLAGS]             build and run the tests
  test-python [PYTEST FLAGS]     run all the tests of the Python package, also the slow ones
  find COMMAND [FLAGS]           hold Lockstep to a GPU on generated programs; see docs/testing.md
  cures [FLAGS]                  follow check's advice for each bug program, and see that it works
  mutate [FLAGS]                 break correct programs, and count what check catches
  arm [PATTERN...]               build for Arm64, and run programs on that under qemu; see docs/testing.md
  package                        make a wheel, a tarball and a .deb, in build/
  test-package [WHEEL]           install the wheel in a new environment, and use it
  lint                           check the format, and run the linters
  bench [FLAGS]                  run the benchmarks; see bench/README.md
END
}

need() { apt_install "$@" || exit 1; }

# These two set `objects` to the folder that CMake builds in.
use_apt() { apt_install "${build_packages[@]}" && objects=$build; }

use_conda() {
  conda_install "$conda" "${conda_build_packages[@]}" || exit 1
  objects=$build/portable
  PATH=$conda/bin:$PATH
}

# A build folder stays with the packages that it started with.
choose_packages() {
  [[ ! -v objects ]] || return 0
  [[ ! -L $build/bin ]] && use_apt && return
  [[ ! -f $build/build.ninja ]] || exit 1
  use_conda
  ln -sfn portable/bin "$build/bin"
  ln -sfn portable/lib "$build/lib"
}

# What is built with conda-forge's packages runs on more systems.
choose_packages_for_release() {
  if [[ -d $conda ]] || conda_client >/dev/null; then
    use_conda
  else
    use_apt || use_conda
    need libzstd-dev python3-venv zlib1g-dev
    [[ -x $build/venv/bin/patchelf ]] ||
      { python3 -m venv "$build/venv" && "$build/venv/bin/pip" install --quiet 'patchelf>=0.19'; } >&2
    PATH=$build/venv/bin:$PATH
  fi
}

# Progress goes to stderr, so that stdout is the program's alone.
make_target() {
  choose_packages
  local cccl=$objects/lib/lockstep/include/cccl settings=()
  [[ $objects == "$build" ]] || settings=("-DCONDA=$conda" -C "$root/cmake/conda.cmake")
  [[ -f $objects/build.ninja ]] || cmake --fresh -G Ninja -S "$root" -B "$objects" "${settings[@]}" -DBUILD_TESTING=OFF >&2
  if [[ $1 == all ]]; then
    if [[ $objects == "$build" ]]; then
      need "${test_packages[@]}"
    else
      conda_install "$conda" "${conda_build_packages[@]}" "${conda_test_packages[@]}"
    fi
    grep -qx BUILD_TESTING:BOOL=ON "$objects/CMakeCache.txt" || cmake -S "$root" -B "$objects" -DBUILD_TESTING=ON >&2
  fi
  if [[ ! $cccl -nt $cccl_installer ]] && ! "$cccl_installer" "$cccl" </dev/null >&2; then
    echo "Could not download CCCL, so programs that use Thrust, CUB or libcu++ will not compile." >&2
  fi
  cmake --build "$objects" --target "$1" </dev/null >&2
}

tracked() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

# CMake does not build it, and as one file it takes a fraction of the time.
lint_pytorch_backend() {
  tests/python/environment.sh "$build/python-tests"
  local backend=$root/python/lockstep/frameworks/pytorch/backend headers=("$build"/python-tests/lib/*/site-packages/torch/include)
  printf '#include "%s"  // NOLINT(bugprone-suspicious-include)\n' "$backend"/*.cpp >"$build/pytorch_backend.cpp"
  clang-tidy-22 -quiet --header-filter="$backend" "$build/pytorch_backend.cpp" -- -std=c++20 -Wall -Wextra -Werror -Isrc \
    -isystem include -isystem "${headers[0]}" -isystem "${headers[0]}/torch/csrc/api/include"
}

lint() {
  need "${lint_packages[@]}"
  make_target all
  cd "$root"
  local ruff=$build/venv/bin/ruff
  [[ -x $ruff ]] || { python3 -m venv "$build/venv" && "$build/venv/bin/pip" install --quiet ruff==0.14.0; }
  tracked '*.h' '*.cpp' 'examples/*.cu' ':!bench' ':!tests/hardware/instructions' | xargs -0 clang-format-22 --dry-run --Werror
  "$ruff" check
  "$ruff" format --check
  tracked '*.py' ':!tests' | xargs -0 mypy
  tracked "do" .ci/run '*.sh' '*.bash' | xargs -0 shellcheck
  run-clang-tidy-22 -quiet -p "$build" -j "$(nproc)"
  lint_pytorch_backend
}

command=${1:-}
shift || true
case $command in
  build) make_target product ;;
  run)
    make_target product
    exec "$build/bin/lockstep" run "$@"
    ;;
  test)
    make_target all
    if [[ $objects != "$build" ]]; then
      echo "Leaving out the tests that need Chromium or QEMU." >&2
      set -- --exclude-regex '^(arm\.|cli\.test_page)' "$@"
    fi
    ctest --test-dir "$objects" --parallel "$(nproc)" --output-on-failure --no-tests=error "$@"
    ;;
  test-python)
    make_target all
    export LOCKSTEP=$build/bin/lockstep
    "$root/tests/python/environment.sh" "$objects/python-tests" slow
    exec "$objects/python-tests/bin/python" -B -m pytest "$root/tests/python" "$@"
    ;;
  find)
    # The machine that records needs nvcc and a GPU, but not Lockstep.
    [[ ${1:-} != check && ${1:-} != reduce ]] || make_target product
    exec python3 -B "$root/tests/finder/find.py" "$@"
    ;;
  cures)
    make_target product
    exec python3 -B "$root/tests/check/cures.py" "$@"
    ;;
  mutate)
    make_target product
    exec python3 -B "$root/tests/mutation/mutate.py" "$@"
    ;;
  arm)
    make_target product
    need qemu-user
    exec "$root/tests/arm/cross.sh" "$@"
    ;;
  package)
    choose_packages_for_release
    make_target product
    # That has this script make the tree.
    python3 -m pip wheel --no-deps --wheel-dir "$build" "$root"
    for generator in TGZ DEB; do cpack --config "$build/package/$generator.cmake"; done
    ;;
  tree)
    choose_packages_for_release
    make_target tree
    ;;
  test-package) exec python3 -B "$root/tests/package/try_wheel.py" "$@" ;;
  lint) lint ;;
  bench)
    need "${build_packages[@]}" "${bench_packages[@]}"
    make_target product
    PATH=$build/bin:$PATH "$root/bench/run.py" --cuda-compiler "lockstep nvcc -O3" --cxx clang++-22 "$@"
    ;;
  help | -h | --help) usage ;;
  *)
    usage >&2
    exit 2
    ;;
esac
