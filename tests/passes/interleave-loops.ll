; RUN: --block=128 simplify survey bind-coordinates canonical interleave-loops

; CHECK-LABEL: kernel grid_stride:
; CHECK: @lockstep.yield
define void @grid_stride(ptr addrspace(1) %out, i32 %n, i32 %stride) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  br label %loop
loop:
  %i = phi i32 [%t, %entry], [%next, %loop]
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 0, ptr addrspace(1) %p
  %next = add i32 %i, %stride
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: kernel no_gap:
; CHECK-NOT: @lockstep.yield
define void @no_gap(ptr addrspace(1) %out, i32 %n, i32 %stride) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  br label %loop
loop:
  %i = phi i32 [%t, %entry], [%next, %loop]
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 0, ptr addrspace(1) %p
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; The gangs already take turns.
; CHECK-LABEL: kernel barrier:
; CHECK-NOT: @lockstep.yield
define void @barrier(ptr addrspace(1) %out, i32 %n, i32 %stride) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  br label %loop
loop:
  %i = phi i32 [%t, %entry], [%next, %loop]
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 0, ptr addrspace(1) %p
  call i32 @lockstep.barrier(i32 0, i32 0, i1 false)
  %next = add i32 %i, %stride
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}
