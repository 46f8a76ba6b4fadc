add_library(lockstep_library STATIC common/library.cpp)
target_link_libraries(lockstep_library PUBLIC lockstep_backend cudart PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(lockstep_library PUBLIC LOCKSTEP_NO_OVERLOADS)

# Their version is none of NVIDIA's, so that the vendor's can be loaded beside them.
add_subdirectory(blas)
add_subdirectory(fft)
add_subdirectory(rand)
