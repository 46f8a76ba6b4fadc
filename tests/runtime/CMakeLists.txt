lockstep_unit_tests(runtime cudart ${CMAKE_DL_LIBS})
add_dependencies(runtime_test lockstep_headers)
target_compile_definitions(runtime_test PRIVATE DEVICE_TSV="${CMAKE_CURRENT_SOURCE_DIR}/device.tsv"
                                                TOOLKIT="${LOCKSTEP_TOOLKIT}")
