add_library(lockstep_abi INTERFACE)
target_include_directories(lockstep_abi INTERFACE ${PROJECT_SOURCE_DIR}/src)
