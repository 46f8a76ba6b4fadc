find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_test(NAME finder.sample COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/find.py check 0-299 --jobs 1
                                    --lockstep $<TARGET_FILE:lockstep>)
add_test(NAME finder.itself COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_finder.py)
set_tests_properties(finder.sample finder.itself PROPERTIES LABELS finder TIMEOUT 600
                                                            ENVIRONMENT LOCKSTEP=$<TARGET_FILE:lockstep>)
