lockstep_layer(simd HEADERS llvm PUBLIC lockstep_ir)
