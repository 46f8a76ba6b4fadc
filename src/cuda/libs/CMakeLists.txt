add_library(lockstep_library STATIC common/lapack.cpp common/library.cpp)
target_link_libraries(lockstep_library PUBLIC lockstep_backend cudart PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(lockstep_library PUBLIC LOCKSTEP_NO_OVERLOADS)

# For a library of short files that share long headers.
function(lockstep_compile_as_one target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                        UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
endfunction()

# The version of these three is none of NVIDIA's, since its other libraries call into them by private names.
add_subdirectory(blas)
add_subdirectory(fft)
add_subdirectory(rand)

add_subdirectory(nccl)
add_subdirectory(solver)
add_subdirectory(sparse)
