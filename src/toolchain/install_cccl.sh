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

# Applies a sed command to a file, and fails if that changes nothing.
edit() {
  sed -E "$2" "$1" >"$scratch/edited"
  if cmp -s "$1" "$scratch/edited"; then
    echo "$0: '$2' no longer applies to CCCL's $1" >&2
    exit 1
  fi
  cp "$scratch/edited" "$1"
}

# CCCL must take its paths for clang, although programs are told that this is nvcc or NVRTC.
for header in nv/target cuda/std/__cccl/compiler.h; do
  edit "$header" 's/defined\(__NVCC__\)/0/g'
  edit "$header" 's/defined\(__CUDACC_RTC__\)/0/g'
done
edit cuda/std/__cccl/compiler.h '1i #include <lockstep/cccl_settings.h>'
# clang takes no execution space on a deduction guide.
edit cuda/std/string_view 's/^_CCCL_HOST (basic_string_view\()/\1/'
# In CUDA 13.0's Thrust the containers and algorithms bring these with them, and programs rely on that.
implied=$(printf '#include <thrust/%s.h>\\n' advance distance pair swap iterator/{constant,discard,reverse}_iterator)
for header in thrust/{device_vector,host_vector,device_ptr,reduce,scan,sort,transform,unique}.h; do
  edit "$header" "\$a $implied"
done
# GCC has that header only since version 9.
edit cuda/std/__utility/forward_like.h 's/^#  include <version>$/#  if __has_include(<version>)\n&\n#  endif/'

rm -rf "$target"
mkdir -p "$target.part"
cp -r cub cuda nv thrust "$target.part"
cp "$(find "$scratch" -path '*.dist-info/*' -name 'LICENSE*' -print -quit)" "$target.part/LICENSE"
mv "$target.part" "$target"
