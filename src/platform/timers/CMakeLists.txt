add_library(cuda-timers SHARED timers.cpp)
target_include_directories(cuda-timers PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(cuda-timers PRIVATE -fno-sanitize=all)
target_link_libraries(cuda-timers PRIVATE ${CMAKE_DL_LIBS})
target_link_options(cuda-timers PRIVATE -nostartfiles LINKER:--as-needed,-z,nodelete,-init=find_next_functions)
set_target_properties(cuda-timers PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${LOCKSTEP_TOOLKIT}/lib64)

# For each library that a program may link before the C library. The loader puts an auxiliary library just ahead of
# the one that names it, and the linker does not see it. So programs still refer to the C library's own versions,
# without which they would get an obsolete pthread_cond_timedwait wherever the C library comes first.
add_library(lockstep_timers INTERFACE)
# In a file, since CMake would escape the dollar sign twice.
file(CONFIGURE OUTPUT auxiliary.txt CONTENT [[--auxiliary=$ORIGIN/libcuda-timers.so]] @ONLY)
target_link_options(lockstep_timers INTERFACE LINKER:@${CMAKE_CURRENT_BINARY_DIR}/auxiliary.txt)
add_dependencies(lockstep_timers cuda-timers)
