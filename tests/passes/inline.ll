; RUN: inline

; CHECK-LABEL: kernel plain_call:
; CHECK-NOT: @twice
; CHECK: shl i32 %n, 1
; CHECK-NOT: @twice
define void @plain_call(ptr addrspace(1) %out, i32 %n) {
  %r = call i32 @twice(i32 0, i32 %n)
  store i32 %r, ptr addrspace(1) %out
  ret void
}

; A call that cannot be inlined keeps its return point in local memory.
; CHECK-LABEL: kernel recursion:
; CHECK-NOT: @countdown
; CHECK: call void @lockstep.reserve_local
; CHECK: switch i32
; CHECK-NOT: @countdown
define void @recursion(i32 %n) {
  call void @countdown(i32 0, i32 %n)
  ret void
}

define internal i32 @twice(i32 %top, i32 %x) {
  %y = mul i32 %x, 2
  ret i32 %y
}

define internal void @countdown(i32 %top, i32 %n) {
  %more = icmp ne i32 %n, 0
  br i1 %more, label %again, label %done
again:
  %less = sub i32 %n, 1
  call void @countdown(i32 %top, i32 %less)
  br label %done
done:
  ret void
}
