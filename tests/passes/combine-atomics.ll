; RUN: simplify survey bind-coordinates canonical widen

; CHECK-LABEL: kernel one_address:
; CHECK: @llvm.vector.reduce.add
define void @one_address(ptr addrspace(1) %sum) {
  %t = call i32 @lockstep.thread_index(i32 0)
  atomicrmw add ptr addrspace(1) %sum, i32 %t seq_cst
  ret void
}

; CHECK-LABEL: kernel own_addresses:
; CHECK-NOT: @llvm.vector.reduce.add
define void @own_addresses(ptr addrspace(1) %sum) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %own = getelementptr i32, ptr addrspace(1) %sum, i32 %t
  atomicrmw add ptr addrspace(1) %own, i32 %t seq_cst
  ret void
}

; CHECK-LABEL: kernel greatest:
; CHECK: @llvm.vector.reduce.smax
define void @greatest(ptr addrspace(1) %most) {
  %t = call i32 @lockstep.thread_index(i32 0)
  atomicrmw max ptr addrspace(1) %most, i32 %t seq_cst
  ret void
}

; The order matters.
; CHECK-LABEL: kernel exchange:
; CHECK-NOT: @llvm.vector.reduce
define void @exchange(ptr addrspace(1) %last) {
  %t = call i32 @lockstep.thread_index(i32 0)
  atomicrmw xchg ptr addrspace(1) %last, i32 %t seq_cst
  ret void
}
