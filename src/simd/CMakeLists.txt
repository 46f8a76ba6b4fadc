lockstep_layer(simd PUBLIC lockstep_ir)
