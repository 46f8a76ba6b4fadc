; RUN: --block=40 bind-coordinates

; The second gang has only 8 threads.
; CHECK-LABEL: kernel partial_warp:
; CHECK: [[RANK:%[0-9]+]] = add i32
; CHECK: icmp ult i32 [[RANK]], 40
; CHECK-NOT: thread_index
; CHECK: store i32 [[RANK]]
define void @partial_warp(ptr addrspace(1) %out) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %t, ptr addrspace(1) %p
  ret void
}
