#!/usr/bin/env bash
# Makes the virtual environment in which the tests of the Python package run. With `slow`, for all of them.
set -euo pipefail
folder=$1
requirements=$(dirname "$0")/requirements.txt
pip=("$folder/bin/pip" install --quiet --disable-pip-version-check --no-compile)

if [[ ! $folder/ready -nt $requirements ]]; then
  python3 -m venv "$folder"
  "${pip[@]}" pytest
  "${pip[@]}" --no-deps --requirement "$requirements"
  touch "$folder/ready"
fi
if [[ ${2:-} == slow ]]; then
  "${pip[@]}" cupy-cuda13x==14.2.0 expecttest ipython ninja nvcc4jupyter==1.2.2
fi
