lockstep_layer(ir PUBLIC lockstep_abi lockstep_support llvm)
