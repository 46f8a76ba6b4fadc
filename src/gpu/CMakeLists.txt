lockstep_layer(gpu PRIVATE lockstep_base)
