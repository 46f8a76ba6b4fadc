lockstep_layer(gpu PRIVATE lockstep_support)
