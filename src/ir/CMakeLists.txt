lockstep_layer(ir PUBLIC lockstep_abi llvm)
