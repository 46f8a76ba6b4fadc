lockstep_layer(platform FOLDERS . PUBLIC lockstep_abi lockstep_base Threads::Threads PRIVATE ${CMAKE_DL_LIBS})
# The signal handler may run on a small stack of the program's, which has no room to bind a symbol at its first use.
set_source_files_properties(cpu.cpp fault_signals.cpp PROPERTIES COMPILE_OPTIONS -fno-plt)
add_subdirectory(interpose)
add_subdirectory(mpi)
add_subdirectory(timers)

# Adds to the target, which has version 0 of the source, the others of vector_versions.h.
function(lockstep_vector_versions target source)
  if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    return()
  endif()
  set(flags1 -march=x86-64-v3)
  set(flags2 -march=x86-64-v4 -mprefer-vector-width=512)
  set(flags3 ${flags2} -mavx512bf16 -mavx512vnni)
  cmake_path(GET source STEM stem)
  foreach(version 1 2 3)
    add_library(${stem}_${version} OBJECT ${source})
    target_include_directories(${stem}_${version} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    # Unoptimised, it would define the standard library's inline functions for everybody.
    target_compile_options(${stem}_${version} PRIVATE ${flags${version}} -O2 -DLOCKSTEP_VECTOR_VERSION=${version})
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${stem}_${version}>)
  endforeach()
endfunction()
