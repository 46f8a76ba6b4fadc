; RUN: simplify survey bind-coordinates canonical split-inductions

; The lanes' start is added to a count that they share.
; CHECK-LABEL: kernel common_step:
; CHECK: phi i32 [ 0,
define void @common_step(ptr addrspace(1) %out, i32 %n, i32 %stride) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  %moved = add i32 %t, %stride
  %first = call i32 @llvm.smin.i32(i32 %moved, i32 %n)
  br label %loop
loop:
  %i = phi i32 [%first, %entry], [%next, %loop]
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 0, ptr addrspace(1) %p
  %next = add i32 %i, %stride
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: kernel own_step:
; CHECK-NOT: phi i32 [ 0,
define void @own_step(ptr addrspace(1) %out, i32 %n, i32 %stride) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  %moved = add i32 %t, %stride
  %first = call i32 @llvm.smin.i32(i32 %moved, i32 %n)
  br label %loop
loop:
  %i = phi i32 [%first, %entry], [%next, %loop]
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 0, ptr addrspace(1) %p
  %next = add i32 %i, %t
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}
