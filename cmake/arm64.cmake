# A toolchain file: builds for Arm64 on another kind of CPU, inside tests/arm/inside.sh.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER_TARGET aarch64-linux-gnu)
set(CMAKE_CXX_COMPILER_TARGET aarch64-linux-gnu)
set(CMAKE_EXE_LINKER_FLAGS_INIT -fuse-ld=lld)
# Arm's own, since its opt loads a plugin that this build makes.
set(LLVM_CONFIG $ENV{ARM_ROOT}/usr/lib/llvm-22/bin/llvm-config CACHE FILEPATH "")
