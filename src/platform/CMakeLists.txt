lockstep_layer(platform FOLDERS . PUBLIC lockstep_abi lockstep_base Threads::Threads PRIVATE ${CMAKE_DL_LIBS})
# The signal handler may run on a small stack of the program's, which has no room to bind a symbol at its first use.
set_source_files_properties(cpu.cpp fault_signals.cpp PROPERTIES COMPILE_OPTIONS -fno-plt)
add_subdirectory(interpose)
add_subdirectory(mpi)
add_subdirectory(timers)
