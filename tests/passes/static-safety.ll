; RUN: simplify survey bind-coordinates canonical yield-in-waits static-safety

; CHECK: kernel all_meet: static schedule
define void @all_meet(ptr addrspace(1) %out) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %odd = trunc i32 %t to i1
  br i1 %odd, label %stay, label %last
stay:
  store i32 %t, ptr addrspace(1) %out
  br label %last
last:
  call i32 @lockstep.barrier(i32 0, i32 0, i1 false)
  ret void
}

; CHECK: kernel meet_apart: dynamic schedule, because lanes of one warp may come at different times to the barrier
define void @meet_apart(ptr addrspace(1) %out) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %odd = trunc i32 %t to i1
  br i1 %odd, label %stay, label %last
stay:
  call i32 @lockstep.barrier(i32 0, i32 0, i1 false)
  br label %last
last:
  call i32 @lockstep.barrier(i32 0, i32 0, i1 false)
  ret void
}

; CHECK: kernel part_of_the_block: static schedule
define void @part_of_the_block(ptr addrspace(1) %out) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %odd = trunc i32 %t to i1
  br i1 %odd, label %stay, label %last
stay:
  store i32 %t, ptr addrspace(1) %out
  br label %last
last:
  call i32 @lockstep.barrier(i32 1, i32 32, i1 false)
  ret void
}

; CHECK: kernel lock: dynamic schedule, because lanes of one warp may wait for each other
define void @lock(ptr addrspace(1) %word) {
entry:
  br label %loop
loop:
  %held = atomicrmw xchg ptr addrspace(1) %word, i32 1 seq_cst
  %again = icmp ne i32 %held, 0
  br i1 %again, label %loop, label %done
done:
  store i32 0, ptr addrspace(1) %word
  ret void
}

; All lanes read the same flag, so they leave together.
; CHECK: kernel common_flag: static schedule
define void @common_flag(ptr addrspace(1) %word) {
entry:
  br label %loop
loop:
  %seen = load volatile i32, ptr addrspace(1) %word
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %done
done:
  store i32 0, ptr addrspace(1) %word
  ret void
}

; CHECK: kernel half_a_warp_arrives: dynamic schedule, because lanes of one warp may come at different times to the barrier
define void @half_a_warp_arrives(ptr addrspace(1) %out) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %odd = trunc i32 %t to i1
  br i1 %odd, label %first, label %last
first:
  call void @lockstep.barrier_arrive(i32 1, i32 64)
  br label %last
last:
  store i32 %t, ptr addrspace(1) %out
  ret void
}
