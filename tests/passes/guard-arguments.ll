; RUN: --guarded-arguments=1 simplify guard-arguments

; It is the whole address that is checked, and only where the suspect argument has a part in it.
; CHECK-LABEL: kernel copy:
; CHECK: [[ADDRESS:%[0-9]+]] = add i64
; CHECK: call i64 @lockstep.call_service(i32 {{[0-9]+}}, i64 [[ADDRESS]],
; CHECK-NEXT: %value = load
; CHECK-NOT: call_service
define void @copy(ptr addrspace(1) %suspect, ptr addrspace(1) %sound, i64 %index) {
  %from = getelementptr i32, ptr addrspace(1) %suspect, i64 %index
  %value = load i32, ptr addrspace(1) %from
  store i32 %value, ptr addrspace(1) %sound
  ret void
}

; CHECK-LABEL: kernel only_stored:
; CHECK-NOT: call_service
define void @only_stored(i64 %suspect, ptr addrspace(1) %sound) {
  store i64 %suspect, ptr addrspace(1) %sound
  ret void
}
