name: Lockstep
description: Installs Lockstep as the job's CUDA toolkit, keeps its compiled kernels, and checks a program.
inputs:
  wheel:
    description: The path or URL of a wheel. Without one, this action's own source is built, and the wheel is cached.
    default: ""
  build:
    description: Shell commands that build the program to check.
    default: ""
  check:
    description: The arguments of `lockstep check`, such as `main.cu -- input.txt` or `./program`.
    default: ""
  upload:
    description: Whether to send the findings to code scanning, which needs the permission `security-events`.
    default: "true"
runs:
  using: composite
  steps:
    - name: Identify the source
      id: source
      if: inputs.wheel == ''
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find CMakeLists.txt cmake "do" include packaging pyproject.toml python src -type f -print0 |
          sort -z | xargs -0 sha256sum | sha256sum)
        echo "digest=${digest%% *}" >>"$GITHUB_OUTPUT"
    - uses: actions/cache/restore@v4
      id: built
      if: inputs.wheel == ''
      with:
        path: ${{ runner.temp }}/lockstep-wheel
        key: lockstep-wheel-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - name: Build the wheel
      if: inputs.wheel == '' && steps.built.outputs.cache-hit != 'true'
      shell: bash
      run: python3 -m pip wheel --verbose --no-deps --wheel-dir "$RUNNER_TEMP/lockstep-wheel" "$GITHUB_ACTION_PATH"
    # Saved at once, since a job that finds a bug fails, and would save nothing at its end.
    - uses: actions/cache/save@v4
      if: inputs.wheel == '' && steps.built.outputs.cache-hit != 'true'
      with:
        path: ${{ runner.temp }}/lockstep-wheel
        key: ${{ steps.built.outputs.cache-primary-key }}
    - name: Install Lockstep
      shell: bash
      env:
        WHEEL: ${{ inputs.wheel }}
      run: |
        home=$RUNNER_TEMP/lockstep
        [[ -n $WHEEL ]] || WHEEL=$(echo "$RUNNER_TEMP"/lockstep-wheel/*.whl)
        python3 -m pip install --no-deps --upgrade --target "$home" "$WHEEL"
        export LOCKSTEP_CACHE_DIR=$RUNNER_TEMP/lockstep-cache
        "$home/bin/lockstep" info
        echo "$home/bin" >>"$GITHUB_PATH"
        echo "LOCKSTEP_CACHE_DIR=$LOCKSTEP_CACHE_DIR" >>"$GITHUB_ENV"
        settings=$("$home/bin/lockstep" env)
        eval "$settings"
        echo "$CUDA_HOME/bin" >>"$GITHUB_PATH"
        sed -nE '/^export PATH=/d; s/^export (\w+)=.*/\1/p' <<<"$settings" | while read -r name; do
          echo "$name=${!name}" >>"$GITHUB_ENV"
        done
    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/lockstep-cache/kernels
        key: lockstep-kernels-${{ runner.arch }}-${{ github.job }}-${{ github.sha }}
        restore-keys: lockstep-kernels-${{ runner.arch }}-${{ github.job }}-
    - name: Build the program
      if: inputs.build != ''
      shell: bash
      env:
        BUILD: ${{ inputs.build }}
        LOCKSTEP_BUILD_FOR_CHECK: "1"
      run: bash -eo pipefail -c "$BUILD"
    - name: Check the program
      id: check
      if: inputs.check != ''
      shell: bash
      env:
        CHECK: ${{ inputs.check }}
      run: xargs lockstep check --sarif "$RUNNER_TEMP/lockstep.sarif" <<<"$CHECK"
    - uses: github/codeql-action/upload-sarif@v4
      if: ${{ !cancelled() && steps.check.outcome != 'skipped' && inputs.upload == 'true' }}
      with:
        sarif_file: ${{ runner.temp }}/lockstep.sarif
        category: lockstep
