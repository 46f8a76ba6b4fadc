#!/usr/bin/env bash
# Builds Lockstep for Arm64 in build/arm, and runs suite.py on that with the arguments. This CPU's must be built.
set -euo pipefail

here=$(dirname "$(readlink -f "$0")")
root=$(readlink -f "$here/../..")
export ARM_ROOT=${ARM_ROOT:-$root/build/arm-root}

"$here/unpack.sh" clang-22 libboost-context-dev libclang-22-dev libclang-rt-22-dev libfmt-dev libgfortran-12-dev \
  libomp-22-dev libopenblas-serial-dev libxxhash-dev lld-22 llvm-22-dev
[[ -f $root/build/arm/build.ninja ]] ||
  "$here/inside.sh" cmake -G Ninja -S "$root" -B "$root/build/arm" --toolchain cmake/arm64.cmake -DBUILD_TESTING=OFF
"$here/inside.sh" ninja -C "$root/build/arm" lockstep
exec "$here/inside.sh" python3 -B "$here/suite.py" "$@"
