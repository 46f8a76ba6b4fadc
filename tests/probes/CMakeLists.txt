find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB probes CONFIGURE_DEPENDS *.cu)
# The tier is fixed, since the bits of a NaN depend on it.
foreach(probe ${probes})
  cmake_path(GET probe STEM name)
  add_test(NAME probes.${name}
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/run.py --lockstep $<TARGET_FILE:lockstep> ${probe})
  set_tests_properties(probes.${name} PROPERTIES LABELS probes TIMEOUT 300
                                                 ENVIRONMENT "LOCKSTEP_CACHE=off;LOCKSTEP_TIER=optimized")
endforeach()

# These start a process after each of many faults, and all run the same kernel.
set_tests_properties(probes.bulk_copy_faults probes.tensor_tiles
                     PROPERTIES ENVIRONMENT "LOCKSTEP_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache;LOCKSTEP_TIER=optimized")
