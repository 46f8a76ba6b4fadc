find_package(Boost REQUIRED COMPONENTS context)
lockstep_layer(launch PUBLIC lockstep_jit Threads::Threads PRIVATE Boost::context)
