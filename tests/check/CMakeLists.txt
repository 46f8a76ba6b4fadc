find_package(Python3 REQUIRED COMPONENTS Interpreter)

# corpus/ was written along with the record of what compute-sanitizer finds in it; more/ covers the rest of docs/check.md.
file(GLOB programs CONFIGURE_DEPENDS */*.cu)
foreach(program ${programs})
  cmake_path(GET program STEM name)
  add_test(NAME check.${name} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/judge.py $<TARGET_FILE:lockstep> ${program})
  set_tests_properties(check.${name} PROPERTIES LABELS check TIMEOUT 300
                                                ENVIRONMENT LOCKSTEP_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache)
endforeach()
