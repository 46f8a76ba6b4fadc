lockstep_layer(gpu PUBLIC lockstep_abi)
