lockstep_layer(lift HEADERS llvm PUBLIC lockstep_ptx PRIVATE lockstep_ir)

file(GLOB families CONFIGURE_DEPENDS instructions/*.cpp)
target_sources(lockstep_lift PRIVATE ${families})
