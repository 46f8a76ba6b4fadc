add_library(lockstep_library STATIC common/lapack.cpp common/library.cpp)
target_link_libraries(lockstep_library PUBLIC lockstep_backend cudart PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(lockstep_library PUBLIC LOCKSTEP_NO_OVERLOADS)

# The version of these three is none of NVIDIA's, since its other libraries call into them by private names.
add_subdirectory(blas)
add_subdirectory(fft)
add_subdirectory(rand)

add_subdirectory(nccl)
add_subdirectory(solver)
add_subdirectory(sparse)
