; RUN: simplify survey bind-coordinates canonical widen

; CHECK-LABEL: kernel words:
; CHECK-COUNT-4: call <16 x i32> @llvm.x86.avx512.permvar
; CHECK: @llvm.masked.gather
define void @words(ptr addrspace(1) %indices, ptr addrspace(1) %table) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %q = getelementptr i32, ptr addrspace(1) %indices, i32 %t
  %index = load i32, ptr addrspace(1) %q
  %p = getelementptr i32, ptr addrspace(1) %table, i32 %index
  %x = load i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(1) %q
  ret void
}

; Another core may write it meanwhile, and a lane's bytes must come in one piece.
; CHECK-LABEL: kernel volatile_words:
; CHECK-NOT: permvar
; CHECK: @llvm.masked.gather
define void @volatile_words(ptr addrspace(1) %indices, ptr addrspace(1) %table) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %q = getelementptr i32, ptr addrspace(1) %indices, i32 %t
  %index = load i32, ptr addrspace(1) %q
  %p = getelementptr i32, ptr addrspace(1) %table, i32 %index
  %x = load volatile i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(1) %q
  ret void
}
