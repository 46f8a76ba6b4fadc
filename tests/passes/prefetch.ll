; RUN: --block=128 simplify survey bind-coordinates canonical widen

; CHECK-LABEL: kernel block_after_block:
; CHECK: @llvm.prefetch
define void @block_after_block(ptr addrspace(1) %data) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %block = call i32 @lockstep.block_index(i32 0)
  %first = mul i32 %block, 128
  %index = add i32 %first, %t
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %index
  %mine = getelementptr i32, ptr addrspace(3) null, i32 %t
  %value = load i32, ptr addrspace(1) %p
  store i32 %value, ptr addrspace(3) %mine
  ret void
}

; CHECK-LABEL: kernel same_for_all_blocks:
; CHECK-NOT: @llvm.prefetch
define void @same_for_all_blocks(ptr addrspace(1) %data) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %index = add i32 %t, 1
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %index
  %mine = getelementptr i32, ptr addrspace(3) null, i32 %t
  %value = load i32, ptr addrspace(1) %p
  store i32 %value, ptr addrspace(3) %mine
  ret void
}
