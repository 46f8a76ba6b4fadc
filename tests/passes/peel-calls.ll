; RUN: inline

; Two levels are inlined, and the third is a loop with a stack.
; CHECK-LABEL: kernel through_pointer:
; CHECK-COUNT-3: store volatile
; CHECK-NOT: store volatile
define void @through_pointer(i64 %target) {
  call void @visit(i32 0, i64 %target)
  ret void
}

; CHECK-LABEL: kernel by_name:
; CHECK: store volatile
; CHECK-NOT: store volatile
define void @by_name(i32 %n) {
  call void @countdown(i32 0, i32 %n)
  ret void
}

; CHECK-LABEL: kernel two_places:
; CHECK-COUNT-2: store volatile
; CHECK-NOT: store volatile
define void @two_places(i32 %n, i32 %m) {
  call void @countdown(i32 0, i32 %n)
  call void @countdown(i32 0, i32 %m)
  ret void
}

define internal void @visit(i32 %top, i64 %target) {
  store volatile i64 %target, ptr addrspace(1) null
  switch i64 %target, label %done [i64 16, label %again  i64 32, label %other]
other:
  store i32 0, ptr addrspace(3) null
  br label %done
again:
  %next = load i64, ptr addrspace(3) null
  call void @visit(i32 %top, i64 %next)
  br label %done
done:
  ret void
}

define internal void @countdown(i32 %top, i32 %n) {
  store volatile i32 %n, ptr addrspace(1) null
  %more = icmp ne i32 %n, 0
  br i1 %more, label %again, label %done
again:
  %less = sub i32 %n, 1
  call void @countdown(i32 %top, i32 %less)
  br label %done
done:
  ret void
}
