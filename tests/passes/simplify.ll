; RUN: simplify

; CHECK-LABEL: kernel second_load:
; CHECK: add i32 %a, %a
define void @second_load(ptr addrspace(1) %p) {
  %a = load i32, ptr addrspace(1) %p
  %b = load i32, ptr addrspace(1) %p
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: kernel load_after_barrier:
; CHECK: add i32 %a, %b
define void @load_after_barrier(ptr addrspace(1) %p) {
  %a = load i32, ptr addrspace(1) %p
  call i32 @lockstep.barrier(i32 0, i32 0, i1 false)
  %b = load i32, ptr addrspace(1) %p
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %p
  ret void
}
