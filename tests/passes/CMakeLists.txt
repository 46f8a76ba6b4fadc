add_executable(run_passes run_passes.cpp shorthand.cpp)
target_link_libraries(run_passes PRIVATE lockstep_jit lockstep_simd lockstep_ir)
lockstep_use_headers(run_passes llvm)

find_program(FILE_CHECK FileCheck HINTS ${llvm_bindir} REQUIRED)

# See README.md.
file(GLOB inputs CONFIGURE_DEPENDS *.ll *.ptx)
foreach(input ${inputs})
  cmake_path(GET input STEM name)
  add_test(NAME passes.${name} COMMAND bash -o pipefail -c [["$0" "$1" | "$2" "$1"]] $<TARGET_FILE:run_passes> ${input} ${FILE_CHECK})
  set_tests_properties(passes.${name} PROPERTIES LABELS passes TIMEOUT 60)
endforeach()
