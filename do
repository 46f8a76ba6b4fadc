#!/usr/bin/env bash
# Builds, tests and runs Lockstep on Debian 12, installing the packages that are missing.
set -euo pipefail

root=$(dirname "$(readlink -f "$0")")
build=$root/build
cccl=$build/lib/lockstep/include/cccl
cccl_installer=$root/src/toolchain/install_cccl.sh

build_packages=(ccache clang-22 cmake gemmi-dev libboost-context-dev libclang-22-dev libclang-rt-22-dev libclc-22 libfmt-dev
  libgfortran-12-dev libomp-22-dev libopenblas-serial-dev libxxhash-dev lld-22 llvm-22-dev ninja-build nlohmann-json3-dev
  python3 python3-pip)
test_packages=(chromium g++ gdb lcov libcli11-dev libgmock-dev libgtest-dev libmpfr-dev libopenmpi-dev libstdc++-12-dev-arm64-cross
  make meson openmpi-bin qemu-user)
lint_packages=(clang-format-22 clang-tidy-22 git mypy python3-venv shellcheck)
bench_packages=(ocl-icd-opencl-dev)

usage() {
  cat <<'END'
Usage: ./do COMMAND
  build                          build build/bin/lockstep
  run [FLAGS] FILE.cu [-- ARGS]  build, then compile and run a CUDA program
  test [CTEST FLAGS]             build and run the tests
  find COMMAND [FLAGS]           hold Lockstep to a GPU on generated programs; see docs/testing.md
  cures [FLAGS]                  follow check's advice for each bug program, and see that it works
  mutate [FLAGS]                 break correct programs, and count what check catches
  package                        make build/lockstep_*.deb
  lint                           check the format, and run the linters
  bench [FLAGS]                  run the benchmarks; see bench/README.md
END
}

need() {
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get)
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  echo "Installing ${missing[*]}" >&2
  if ! { "${apt[@]}" update && "${apt[@]}" install -y --no-install-recommends "${missing[@]}"; } </dev/null >&2; then
    echo "Could not install them. As root on Debian 12, run: apt-get install ${missing[*]}" >&2
    exit 1
  fi
}

# Progress goes to stderr, so that stdout is the program's alone.
make_target() {
  need "${build_packages[@]}"
  [[ -f $build/build.ninja ]] || cmake -G Ninja -S "$root" -B "$build" -DBUILD_TESTING=OFF >&2
  if [[ $1 == all ]]; then
    need "${test_packages[@]}"
    grep -qx BUILD_TESTING:BOOL=ON "$build/CMakeCache.txt" || cmake -S "$root" -B "$build" -DBUILD_TESTING=ON >&2
  fi
  if [[ ! $cccl -nt $cccl_installer ]] && ! "$cccl_installer" "$cccl" </dev/null >&2; then
    echo "Could not download CCCL, so programs that use Thrust, CUB or libcu++ will not compile." >&2
  fi
  ninja -C "$build" "$1" </dev/null >&2
}

tracked() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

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
  tracked "do" .ci/run '*.sh' packaging | xargs -0 shellcheck
  run-clang-tidy-22 -quiet -p "$build" -j "$(nproc)"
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
    ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure --no-tests=error "$@"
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
  package)
    need "${build_packages[@]}" dpkg-dev file
    make_target product
    (cd "$build" && cpack)
    ;;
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
