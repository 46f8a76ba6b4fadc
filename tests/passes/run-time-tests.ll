; RUN: simplify survey bind-coordinates canonical widen

; The step may be 1.
; CHECK-LABEL: kernel unknown_step:
; CHECK-DAG: load <32 x i32>
; CHECK-DAG: @llvm.masked.gather
define void @unknown_step(ptr addrspace(1) %data, i32 %step) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %index = mul i32 %t, %step
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %index
  %mine = getelementptr i32, ptr addrspace(3) null, i32 %t
  %value = load i32, ptr addrspace(1) %p
  store i32 %value, ptr addrspace(3) %mine
  ret void
}

; CHECK-LABEL: kernel index_from_data:
; CHECK: load <32 x i32>
; CHECK-NOT: load <32 x i32>
define void @index_from_data(ptr addrspace(1) %data) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %q = getelementptr i32, ptr addrspace(1) %data, i32 %t
  %index = load i32, ptr addrspace(1) %q
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %index
  %mine = getelementptr i32, ptr addrspace(3) null, i32 %t
  %value = load i32, ptr addrspace(1) %p
  store i32 %value, ptr addrspace(3) %mine
  ret void
}
