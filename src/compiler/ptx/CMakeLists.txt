lockstep_layer(ptx PUBLIC lockstep_abi lockstep_base)
