cmake_minimum_required(VERSION 3.25)

# The same clang builds Lockstep, its bitcode and users' programs.
find_program(LOCKSTEP_CLANG clang++-22 REQUIRED)
find_program(LOCKSTEP_CLANG_C clang-22 REQUIRED)
set(CMAKE_CXX_COMPILER ${LOCKSTEP_CLANG} CACHE FILEPATH "")
set(CMAKE_C_COMPILER ${LOCKSTEP_CLANG_C} CACHE FILEPATH "")
project(Lockstep VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/settings.cmake)
include(cmake/dependencies.cmake)
include(cmake/layers.cmake)

foreach(folder support abi ir gpu ptx lift simd jit launch observe check profile compare driver interpose libcuda runtime libs devicelib plugin toolchain nvrtc report cli)
  add_subdirectory(src/${folder})
endforeach()

include(cmake/package.cmake)

enable_testing()
add_subdirectory(tests)
