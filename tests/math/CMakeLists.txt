find_library(MPFR_LIBRARY mpfr REQUIRED)
add_executable(math_accuracy accuracy.cpp device.cpp functions.cpp references.cpp sample.cpp)
target_include_directories(math_accuracy PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(math_accuracy PRIVATE cuda fmt::fmt ${MPFR_LIBRARY})

add_custom_command(
  OUTPUT kernels.ptx
  COMMAND lockstep nvcc -arch=sm_90 --ptx ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu -o kernels.ptx
  DEPENDS lockstep product kernels.cu ${LOCKSTEP_TOOLKIT}/libdevice.bc)
add_custom_target(math_kernels DEPENDS kernels.ptx)
add_dependencies(math_accuracy math_kernels)
add_test(NAME math.accuracy COMMAND math_accuracy kernels.ptx 50000)

function(add_exact_cases name)
  add_test(NAME math.${name} COMMAND lockstep run ${ARGN} ${CMAKE_CURRENT_SOURCE_DIR}/exact_cases.cu)
endfunction()
add_exact_cases(exact -DFTZ=0 -DFAST_MATH=0)
add_exact_cases(exact_unfused -DFTZ=0 -DFAST_MATH=0 --fmad=false --prec-div=false --prec-sqrt=false)
add_exact_cases(exact_ftz -DFTZ=1 -DFAST_MATH=0 --ftz=true)
add_exact_cases(exact_fast_math -DFTZ=1 -DFAST_MATH=1 --use_fast_math)

get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES LABELS math TIMEOUT 600)
