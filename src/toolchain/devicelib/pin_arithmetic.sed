# Rewrites LLVM's floating-point operations as NVVM's intrinsics with an explicit rounding mode. No compiler fuses,
# approximates or flushes those, whatever the flags of the program that the library is linked into.
s/^  %([^ ]+) = fsub ([a-z]+ )*(float|double) ([^,]+), ([^,]+).*/  %negated.\1 = fneg \3 \5\n  %\1 = call \3 @llvm.nvvm.add.rn.\3(\3 \4, \3 %negated.\1)/
s/= f(add|mul|div) ([a-z]+ )*(float|double) ([^,]+), ([^,]+).*/= call \3 @llvm.nvvm.\1.rn.\3(\3 \4, \3 \5)/
/^declare .* @llvm\.(fma|fmuladd)\.f(32|64)\(/d
s/@llvm\.(fma|fmuladd)\.f32\(/@llvm.nvvm.fma.rn.f(/
s/@llvm\.(fma|fmuladd)\.f64\(/@llvm.nvvm.fma.rn.d(/
/^declare .* @llvm\.nvvm\.fma\.rn\.[fd]\(/d
s/(@llvm\.nvvm\.[a-z]+\.rn\.)(f|d)(loat|ouble)\(/\1\2(/
