# The driver is opened at run time, from the runtime's own folder.
lockstep_api_library(cudart 13 lockstep_backend lockstep_coverage lockstep_interpose lockstep_timers lockstep_ptx ${CMAKE_DL_LIBS})
add_dependencies(cudart cuda)
target_compile_definitions(cudart PRIVATE LOCKSTEP_NO_OVERLOADS)
