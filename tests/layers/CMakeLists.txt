find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME layers COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/directions.py ${PROJECT_SOURCE_DIR}
                             $<TARGET_FILE:cuda-cpu>)
