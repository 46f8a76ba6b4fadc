find_package(Python3 REQUIRED COMPONENTS Interpreter)

# A 64-bit local array, a Philox restart, a chosen NaN, narrow local stores, and 2^128 cast to 128 bits.
set(rare_seeds 1451 1991 4328 5014 16640)
add_test(NAME finder.sample COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/find.py check 0-299 ${rare_seeds}
                                    --jobs 1 --lockstep $<TARGET_FILE:lockstep>)
add_test(NAME finder.itself COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_finder.py)
set_tests_properties(finder.sample finder.itself PROPERTIES LABELS finder TIMEOUT 600
                                                            ENVIRONMENT LOCKSTEP=$<TARGET_FILE:lockstep>)
