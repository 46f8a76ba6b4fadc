# Nothing here is needed to build the product, so the tools are looked for only when the test runs.
add_library(arm_runner_on_this_cpu OBJECT runner.cpp)
target_include_directories(arm_runner_on_this_cpu PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(arm_runner_on_this_cpu PRIVATE lockstep_abi)

lockstep_unit_tests(arm generator_harness lockstep_toolchain)
target_compile_definitions(arm_test PRIVATE LOCKSTEP_CLANG="${LOCKSTEP_CLANG}" LOCKSTEP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
