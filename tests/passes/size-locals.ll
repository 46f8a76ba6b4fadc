; RUN: size-locals

; CHECK-LABEL: kernel fixed_frame:
; CHECK-NOT: call
; CHECK: store i32 48
define void @fixed_frame(ptr addrspace(1) %out) {
  call void @lockstep.reserve_local(i32 40)
  %bytes = call i32 @lockstep.local_bytes()
  store i32 %bytes, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: kernel growing_stack:
; CHECK: icmp ugt i32 %end
; CHECK: call i64 @lockstep.call_service
define void @growing_stack(i32 %top) {
  %end = add i32 %top, 40
  call void @lockstep.reserve_local(i32 %end)
  ret void
}
