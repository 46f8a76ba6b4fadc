# Each instructions/NAME.cu is built once, then run under several settings. See README.md.
set(isas avx512 avx2 x86-64)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set(isas neon-lse neon)
endif()
list(GET isas 1 second)
file(GLOB programs CONFIGURE_DEPENDS instructions/*.cu)
foreach(source ${programs})
  cmake_path(GET source STEM stem)
  cmake_path(REPLACE_EXTENSION source .expected OUTPUT_VARIABLE expected)
  set(name hardware.${stem})
  set(executable ${CMAKE_CURRENT_BINARY_DIR}/${name})
  set(compare ${CMAKE_COMMAND} -DPROGRAM=${executable} -DEXPECTED=${expected}
              -P ${PROJECT_SOURCE_DIR}/tests/conformance/compare_output.cmake)

  add_test(NAME ${name}.build COMMAND lockstep nvcc -arch=sm_90 -std=c++17 ${source} -o ${executable})
  set_tests_properties(${name}.build PROPERTIES FIXTURES_SETUP ${name} LABELS hardware TIMEOUT 300)

  foreach(schedule static single)
    add_test(NAME ${name}.${schedule} COMMAND ${compare})
    set_tests_properties(${name}.${schedule} PROPERTIES FIXTURES_REQUIRED ${name} LABELS hardware TIMEOUT 300
                         ENVIRONMENT "LOCKSTEP_SCHEDULE=${schedule};LOCKSTEP_TIER=optimized;LOCKSTEP_CACHE=off")
  endforeach()

  # Another schedule at another width, in one run, since each run compiles every variant again.
  add_test(NAME ${name}.dynamic_${second} COMMAND ${compare})
  set_tests_properties(${name}.dynamic_${second} PROPERTIES FIXTURES_REQUIRED ${name} LABELS hardware TIMEOUT 600
                       ENVIRONMENT "LOCKSTEP_SCHEDULE=dynamic;LOCKSTEP_ISA=${second};LOCKSTEP_TIER=optimized;LOCKSTEP_CACHE=off")

  # Only `ctest -C matrix` runs these. A program's runs share an output file, so they take turns.
  foreach(schedule static dynamic single)
    foreach(isa ${isas})
      add_test(NAME ${name}.${schedule}.${isa} CONFIGURATIONS matrix COMMAND ${compare})
      set_tests_properties(${name}.${schedule}.${isa} PROPERTIES FIXTURES_REQUIRED ${name} LABELS "matrix;${isa}"
                           TIMEOUT 1200 RESOURCE_LOCK ${name}
                           ENVIRONMENT "LOCKSTEP_SCHEDULE=${schedule};LOCKSTEP_ISA=${isa};LOCKSTEP_TIER=optimized;LOCKSTEP_CACHE=off")
    endforeach()
  endforeach()
endforeach()

# The matrix instructions. The routine that they share has a version for each vector width.
list(GET isas -1 least)
foreach(stem mma wgmma wmma)
  set(name hardware.${stem})
  set(start ${CMAKE_CURRENT_SOURCE_DIR}/products/${stem})
  set(executable ${CMAKE_CURRENT_BINARY_DIR}/${name})
  set(script -P ${PROJECT_SOURCE_DIR}/tests/conformance/compare_output.cmake)
  add_test(NAME ${name}.build COMMAND lockstep nvcc -arch=sm_90a -std=c++17 -O1 ${start}.cu -o ${executable})
  set_tests_properties(${name}.build PROPERTIES FIXTURES_SETUP ${name} LABELS hardware TIMEOUT 300)

  foreach(schedule static dynamic single)
    # That one takes long to compile, and the conformance programs have it too.
    set(only)
    if(schedule STREQUAL dynamic)
      set(only CONFIGURATIONS matrix)
    endif()
    add_test(NAME ${name}.${schedule} ${only}
             COMMAND ${CMAKE_COMMAND} -DPROGRAM=${executable} -DEXPECTED=${start}.expected ${script})
    set_tests_properties(${name}.${schedule} PROPERTIES FIXTURES_REQUIRED ${name} LABELS hardware TIMEOUT 300
                         ENVIRONMENT "LOCKSTEP_SCHEDULE=${schedule};LOCKSTEP_TIER=optimized;LOCKSTEP_CACHE=off")
  endforeach()
  set_property(TEST ${name}.single APPEND PROPERTY ENVIRONMENT LOCKSTEP_ISA=${least})

  if(EXISTS ${start}.million.expected)
    add_test(NAME ${name}.million COMMAND ${CMAKE_COMMAND} -DPROGRAM=${executable} -DARGUMENTS=million
                                          -DEXPECTED=${start}.million.expected ${script})
    set_tests_properties(${name}.million PROPERTIES FIXTURES_REQUIRED ${name} LABELS hardware TIMEOUT 600
                         ENVIRONMENT LOCKSTEP_CACHE=off)
  endif()
endforeach()
