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
