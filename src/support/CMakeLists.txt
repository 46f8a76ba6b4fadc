lockstep_layer(support PUBLIC fmt::fmt)
