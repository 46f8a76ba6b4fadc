; RUN: simplify canonical

; A flag would be false for a lane that is not active.
; CHECK-LABEL: kernel flags:
; CHECK: %sum = add i32 %n, 1
define void @flags(ptr addrspace(1) %out, i32 %n) {
  %sum = add nsw i32 %n, 1
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: kernel barrier_ends_its_block:
; CHECK: @lockstep.barrier
; CHECK-NEXT: br label
define void @barrier_ends_its_block(ptr addrspace(1) %out) {
  call i32 @lockstep.barrier(i32 0, i32 0, i1 false)
  store i32 1, ptr addrspace(1) %out
  ret void
}
