cmake_minimum_required(VERSION 3.25)

# The same clang builds Lockstep, its bitcode and users' programs.
find_program(LOCKSTEP_CLANG clang++-22 REQUIRED)
find_program(LOCKSTEP_CLANG_C clang-22 REQUIRED)
set(CMAKE_CXX_COMPILER ${LOCKSTEP_CLANG} CACHE FILEPATH "")
set(CMAKE_C_COMPILER ${LOCKSTEP_CLANG_C} CACHE FILEPATH "")
project(Lockstep VERSION 0.1.0 LANGUAGES C CXX)

option(BUILD_TESTING "Build the tests, which need more packages" ON)

include(cmake/settings.cmake)
include(cmake/dependencies.cmake)
include(cmake/layers.cmake)

foreach(folder
        base abi platform gpu
        compiler/settings compiler/ptx compiler/ir compiler/lift compiler/simd compiler/jit compiler/optimizer launch
        cuda/backend cuda/callers cuda/coverage cuda/driver cuda/loader cuda/runtime cuda/libs cuda/nvrtc cuda/nvml cuda/script
        tools/records tools/observe tools/check tools/profile tools/compare tools/report
        toolchain cuda/nvvm cli)
  add_subdirectory(src/${folder})
endforeach()
add_subdirectory(python)

include(cmake/package.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
