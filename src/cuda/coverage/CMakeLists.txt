lockstep_layer(coverage PUBLIC lockstep_base)
