# Each FOLDER/NAME.cu is built once, then run under each schedule. See README.md.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cu)
foreach(program ${programs})
  string(REGEX REPLACE "\\.cu$" "" stem ${program})
  string(REPLACE "/" "." name conformance.${stem})
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${program})
  set(executable ${CMAKE_CURRENT_BINARY_DIR}/${name})

  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(STRINGS ${source} flags LIMIT_COUNT 1 REGEX "^// flags:")
  string(REPLACE "// flags:" "" flags "${flags}")
  separate_arguments(flags UNIX_COMMAND "${flags}")

  add_test(NAME ${name}.build COMMAND lockstep nvcc -arch=sm_90 -std=c++17 ${flags} ${source} -o ${executable})
  set_tests_properties(${name}.build PROPERTIES FIXTURES_SETUP ${name} LABELS conformance TIMEOUT 300)
  set(schedules static dynamic single)
  # The first folder's kernels take long to compile, and the second is about building.
  if(stem MATCHES "^(libraries|projects)/")
    set(schedules static)
  endif()
  set(compare ${CMAKE_COMMAND} -DPROGRAM=${executable} -DEXPECTED=${CMAKE_CURRENT_SOURCE_DIR}/${stem}.expected
              -P ${CMAKE_CURRENT_SOURCE_DIR}/compare_output.cmake)
  # Threaded code runs slowly, so only `ctest -C matrix` takes all the programs through it.
  set(only CONFIGURATIONS matrix)
  if(stem MATCHES "^answers/")
    set(only)
  endif()
  add_test(NAME ${name}.quick ${only} COMMAND ${compare})
  set_tests_properties(${name}.quick PROPERTIES FIXTURES_REQUIRED ${name} LABELS conformance TIMEOUT 300
                                                ENVIRONMENT "LOCKSTEP_TIER=quick;LOCKSTEP_CACHE=off")
  foreach(schedule ${schedules})
    add_test(NAME ${name}.${schedule} COMMAND ${compare})
    set_tests_properties(${name}.${schedule} PROPERTIES FIXTURES_REQUIRED ${name} LABELS conformance TIMEOUT 300
                         ENVIRONMENT "LOCKSTEP_SCHEDULE=${schedule};LOCKSTEP_TIER=optimized;LOCKSTEP_CACHE=off")
  endforeach()
endforeach()
