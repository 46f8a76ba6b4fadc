lockstep_unit_tests(driver cuda lockstep_abi)
target_compile_definitions(driver_test PRIVATE DRIVER_EXPORTS="${PROJECT_BINARY_DIR}/src/cuda/loader/functions.txt")
