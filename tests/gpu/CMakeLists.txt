lockstep_unit_tests(gpu lockstep_gpu)
target_compile_definitions(gpu_test PRIVATE OCCUPANCY_TSV="${CMAKE_CURRENT_SOURCE_DIR}/occupancy.tsv"
                                            LANE_PATTERNS_TSV="${CMAKE_CURRENT_SOURCE_DIR}/lane_patterns.tsv")
