; RUN: --block=64 simplify survey bind-coordinates canonical widen

; A frame has the resume points, then 128 bytes for each vector of floats, for each of two gangs.
; CHECK-LABEL: kernel one_at_a_time:
; CHECK-NEXT: frames: 320 bytes
define void @one_at_a_time(ptr addrspace(1) %data, i32 %n) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  %p = getelementptr float, ptr addrspace(1) %data, i32 %t
  %first = load float, ptr addrspace(1) %p
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %x = phi float [%first, %entry], [%y, %loop]
  call i32 @lockstep.barrier(i32 0, i32 0, i1 false)
  %y = fmul float %x, %x
  call i32 @lockstep.barrier(i32 0, i32 0, i1 false)
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  store float %y, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: kernel both_needed:
; CHECK-NEXT: frames: 576 bytes
define void @both_needed(ptr addrspace(1) %data, i32 %n) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  %p = getelementptr float, ptr addrspace(1) %data, i32 %t
  %first = load float, ptr addrspace(1) %p
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %x = phi float [%first, %entry], [%y, %loop]
  call i32 @lockstep.barrier(i32 0, i32 0, i1 false)
  %y = fmul float %x, %x
  call i32 @lockstep.barrier(i32 0, i32 0, i1 false)
  store float %x, ptr addrspace(3) null
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  store float %y, ptr addrspace(1) %p
  ret void
}
