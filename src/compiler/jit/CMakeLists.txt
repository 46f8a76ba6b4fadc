lockstep_layer(jit HEADERS llvm PUBLIC lockstep_settings lockstep_ptx PRIVATE lockstep_lift lockstep_simd)
