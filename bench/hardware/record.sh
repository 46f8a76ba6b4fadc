#!/bin/bash
# On a GPU, with NVIDIA's nvcc: runs the microbenchmarks, and prints its file of src/gpu/time anew, such as h100.inc.
set -euo pipefail
cd "$(dirname "$0")"
programs=(instructions routines multiprocessor memory launches streams libraries products clusters)
built=$(mktemp -d)
trap 'rm -r "$built"' EXIT
printf '%s\n' "${programs[@]}" | xargs -P 0 -I{} nvcc -gencode=arch=compute_90a,code=sm_90a -std=c++17 -O3 {}.cu -o "$built/{}" -lcublas -lcufft -lcurand
echo "// Printed by bench/hardware/record.sh, on an $(nvidia-smi --query-gpu=name --format=csv,noheader --id=0)."
for program in "${programs[@]}"; do
  echo "// $program.cu"
  "$built/$program" | awk '{ printf "{\"%s\", %s},\n", $1, $2 }'
done
