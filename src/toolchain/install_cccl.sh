#!/usr/bin/env bash
# Installs Thrust, CUB and libcu++ in the folder named, from the CCCL project's own package (Apache-2.0).
set -euo pipefail

target=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Only the headers are used, so any one of the package's wheels serves on every machine.
echo "cuda-cccl==0.4.3 --hash=sha256:756aeb901a809e061e7a1505ca19335fbedeccc8c4bf5225202d2b5bb7bb776d" >"$scratch/pin"
python3 -m pip download --quiet --no-deps --require-hashes --only-binary=:all: --python-version 3.11 \
  --platform manylinux_2_26_x86_64 --dest "$scratch" --requirement "$scratch/pin"
python3 -m zipfile --extract "$scratch"/*.whl "$scratch"
cd "$scratch/cuda/cccl/headers/include"

# CCCL must take its paths for clang, although programs are told that this is nvcc or NVRTC.
sed -i -E 's/defined\((__NVCC__|__CUDACC_RTC__)\)/0/g' nv/target cuda/std/__cccl/compiler.h
sed -i '1i #include <lockstep/cccl_settings.h>' cuda/std/__cccl/compiler.h
# clang takes no execution space on a deduction guide.
sed -i -E 's/^_CCCL_HOST (basic_string_view\()/\1/' cuda/std/string_view

rm -rf "$target"
mkdir -p "$target.part"
cp -r cub cuda nv thrust "$target.part"
cp "$(find "$scratch" -path '*.dist-info/*' -name 'LICENSE*' -print -quit)" "$target.part/LICENSE"
mv "$target.part" "$target"
