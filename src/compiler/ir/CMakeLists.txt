lockstep_layer(ir HEADERS llvm PUBLIC lockstep_abi lockstep_base llvm)
