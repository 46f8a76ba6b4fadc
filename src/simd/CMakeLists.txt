lockstep_layer(simd PUBLIC lockstep_ir)
lockstep_precompile_llvm(simd)
