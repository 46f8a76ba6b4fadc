lockstep_layer(lift HEADERS llvm PUBLIC lockstep_ptx PRIVATE lockstep_ir)
