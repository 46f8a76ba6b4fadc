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

; CHECK-LABEL: kernel two_bounds:
; CHECK-NOT: smax
; CHECK: icmp slt i32 %x, %n
; CHECK-NEXT: icmp slt i32 %y, %n
; CHECK-NEXT: and i1
define void @two_bounds(ptr addrspace(1) %out, i32 %x, i32 %y, i32 %n) {
  %most = call i32 @llvm.smax.i32(i32 %x, i32 %y)
  %inside = icmp slt i32 %most, %n
  %flag = zext i1 %inside to i32
  store i32 %flag, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: kernel either_bound:
; CHECK: icmp ult i32 %x, %n
; CHECK-NEXT: icmp ult i32 %y, %n
; CHECK-NEXT: or i1
define void @either_bound(ptr addrspace(1) %out, i32 %x, i32 %y, i32 %n) {
  %least = call i32 @llvm.umin.i32(i32 %x, i32 %y)
  %inside = icmp ult i32 %least, %n
  %flag = zext i1 %inside to i32
  store i32 %flag, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: kernel bound_of_other_sign:
; CHECK: smax
define void @bound_of_other_sign(ptr addrspace(1) %out, i32 %x, i32 %y, i32 %n) {
  %most = call i32 @llvm.smax.i32(i32 %x, i32 %y)
  %inside = icmp ult i32 %most, %n
  %flag = zext i1 %inside to i32
  store i32 %flag, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: kernel counts_bits:
; CHECK: @llvm.ctpop
define void @counts_bits(ptr addrspace(1) %out, i32 %word) {
entry:
  br label %loop
loop:
  %bits = phi i32 [ %word, %entry ], [ %rest, %loop ]
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %less = add i32 %bits, -1
  %rest = and i32 %less, %bits
  %next = add i32 %count, 1
  %done = icmp eq i32 %rest, 0
  br i1 %done, label %end, label %loop
end:
  store i32 %next, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: kernel keeps_highest_bit:
; CHECK-NOT: @llvm.ctpop
define void @keeps_highest_bit(ptr addrspace(1) %out, i32 %word) {
entry:
  br label %loop
loop:
  %bits = phi i32 [ %word, %entry ], [ %rest, %loop ]
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %less = add i32 %bits, -1
  %rest = and i32 %less, %bits
  %next = add i32 %count, 1
  %done = icmp eq i32 %rest, 0
  br i1 %done, label %end, label %loop
end:
  store i32 %next, ptr addrspace(1) %out
  store i32 %bits, ptr addrspace(3) null
  ret void
}
