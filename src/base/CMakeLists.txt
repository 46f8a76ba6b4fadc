lockstep_layer(base PUBLIC fmt::fmt)
