#!/bin/bash
# On an H100, with NVIDIA's nvcc: runs the microbenchmarks, and prints src/gpu/time/h100.inc anew.
set -euo pipefail
cd "$(dirname "$0")"
programs=(instructions multiprocessor memory launches libraries)
built=$(mktemp -d)
trap 'rm -r "$built"' EXIT
printf '%s\n' "${programs[@]}" | xargs -P 0 -I{} nvcc -arch=sm_90 -std=c++17 -O3 {}.cu -o "$built/{}" -lcublas -lcufft -lcurand
echo "// Printed by bench/hardware/record.sh, on an $(nvidia-smi --query-gpu=name --format=csv,noheader --id=0)."
for program in "${programs[@]}"; do
  echo "// $program.cu"
  "$built/$program" | awk '{ printf "{\"%s\", %s},\n", $1, $2 }'
done
