; RUN: --block=64 simplify survey bind-coordinates canonical widen

; CHECK-LABEL: kernel last_effect:
; CHECK: @lockstep_defer
define void @last_effect(ptr addrspace(1) %sum) {
  %t = call i32 @lockstep.thread_index(i32 0)
  atomicrmw add ptr addrspace(1) %sum, i32 %t seq_cst
  ret void
}

; All threads have passed it before any adds.
; CHECK-LABEL: kernel after_a_barrier:
; CHECK: @lockstep_defer
define void @after_a_barrier(ptr addrspace(1) %sum) {
  %t = call i32 @lockstep.thread_index(i32 0)
  call i32 @lockstep.barrier(i32 0, i32 0, i1 false)
  %term = load i32, ptr addrspace(1) %sum
  atomicrmw add ptr addrspace(1) %sum, i32 %term seq_cst
  ret void
}

; CHECK-LABEL: kernel then_a_load:
; CHECK: @lockstep_defer
; CHECK: @lockstep_settle
define void @then_a_load(ptr addrspace(1) %sum, ptr addrspace(1) %other) {
  %t = call i32 @lockstep.thread_index(i32 0)
  atomicrmw add ptr addrspace(1) %sum, i32 %t seq_cst
  %seen = load i32, ptr addrspace(1) %other
  store i32 %seen, ptr addrspace(3) null
  ret void
}

; CHECK-LABEL: kernel then_a_flag:
; CHECK-NOT: @lockstep_defer
define void @then_a_flag(ptr addrspace(1) %sum, ptr addrspace(1) %flag) {
  %t = call i32 @lockstep.thread_index(i32 0)
  atomicrmw add ptr addrspace(1) %sum, i32 %t seq_cst
  store volatile i32 1, ptr addrspace(1) %flag
  ret void
}

; CHECK-LABEL: kernel with_a_fence:
; CHECK-NOT: @lockstep_defer
define void @with_a_fence(ptr addrspace(1) %sum) {
  %t = call i32 @lockstep.thread_index(i32 0)
  fence seq_cst
  atomicrmw add ptr addrspace(1) %sum, i32 %t seq_cst
  ret void
}

; It is the last effect of the second warp, whose exit lets the first one look.
; CHECK-LABEL: kernel before_an_exit:
; CHECK-NOT: @lockstep_defer
define void @before_an_exit(ptr addrspace(1) %sum) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %first_warp = icmp ult i32 %t, 32
  br i1 %first_warp, label %look, label %leave
look:
  call i32 @lockstep.barrier(i32 0, i32 0, i1 false)
  %seen = load volatile i32, ptr addrspace(1) %sum
  ret void
leave:
  atomicrmw add ptr addrspace(1) %sum, i32 %t seq_cst
  ret void
}

; The second warp leaves the loop a trip earlier.
; CHECK-LABEL: kernel after_a_loop_of_barriers:
; CHECK-NOT: @lockstep_defer
define void @after_a_loop_of_barriers(ptr addrspace(1) %sum) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  br label %loop
loop:
  %rank = phi i32 [%t, %entry], [%next, %loop]
  call i32 @lockstep.barrier(i32 0, i32 0, i1 false)
  %seen = load volatile i32, ptr addrspace(1) %sum
  %next = add i32 %rank, 32
  %again = icmp ult i32 %next, 64
  br i1 %again, label %loop, label %done
done:
  atomicrmw add ptr addrspace(1) %sum, i32 1 seq_cst
  ret void
}
