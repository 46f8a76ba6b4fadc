lockstep_layer(observe PUBLIC lockstep_ptx PRIVATE llvm ${CMAKE_DL_LIBS})
