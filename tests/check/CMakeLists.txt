find_package(Python3 REQUIRED COMPONENTS Interpreter)

# corpus/ was written along with the record of what compute-sanitizer finds in it; more/ covers the rest of docs/check.md.
file(GLOB programs CONFIGURE_DEPENDS */*.cu)
foreach(program ${programs})
  cmake_path(GET program STEM name)
  add_test(NAME check.${name} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/judge.py $<TARGET_FILE:lockstep> ${program})
  set_tests_properties(check.${name} PROPERTIES LABELS check TIMEOUT 300
                                                ENVIRONMENT LOCKSTEP_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache)
endforeach()

foreach(name screen streams)
  add_test(NAME check.${name} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/${name}.py $<TARGET_FILE:lockstep>)
  set_tests_properties(check.${name} PROPERTIES LABELS check TIMEOUT 300
                                                ENVIRONMENT LOCKSTEP_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache)
endforeach()

# Correct programs with tensor cores, asynchronous copies, polling and libraries. They never free their memory.
foreach(program modern/async_copy modern/barrier modern/mma_ldmatrix modern/wmma_layouts modern/dynamic_parallelism
                hopper/cluster_exchange hopper/specialized_gemm
                answers/poll_through_shared libraries/cublas libraries/blas_lt)
  cmake_path(GET program STEM name)
  add_test(NAME check.clean_${name} COMMAND lockstep check --ignore leak -arch=sm_90a -rdc=true -lcublas -lcuda
                                            ${PROJECT_SOURCE_DIR}/tests/conformance/${program}.cu)
  set_tests_properties(check.clean_${name} PROPERTIES LABELS check TIMEOUT 300 ENVIRONMENT LOCKSTEP_CACHE=off)
endforeach()
