find_package(Boost REQUIRED COMPONENTS context)
lockstep_layer(launch PUBLIC lockstep_jit Threads::Threads PRIVATE lockstep_ir Boost::context)
# The signal handler may run on a small stack of the program's, which has no room to bind a symbol at its first use.
set_source_files_properties(faults.cpp PROPERTIES COMPILE_OPTIONS -fno-plt)
lockstep_vector_versions(lockstep_launch matrix/tile_product.cpp)
