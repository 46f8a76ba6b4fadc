; RUN: simplify survey bind-coordinates canonical yield-in-waits exits-first static-safety

; The idle lanes can arrive before the loop.
; CHECK: kernel all_arrive_next: static schedule
define void @all_arrive_next(ptr addrspace(1) %word, i32 %leader) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  %leads = icmp eq i32 %t, %leader
  br i1 %leads, label %loop, label %arrive
loop:
  %seen = load volatile i32, ptr addrspace(1) %word
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %arrive
arrive:
  %count = inttoptr i32 1024 to ptr addrspace(3)
  %old = atomicrmw add ptr addrspace(3) %count, i32 1 seq_cst
  call void @lockstep.sync_warp(i32 -1)
  ret void
}

; But not before what they do first.
; CHECK: kernel all_read_and_arrive: dynamic schedule, because lanes of one warp may wait for each other
define void @all_read_and_arrive(ptr addrspace(1) %word, i32 %leader) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  %leads = icmp eq i32 %t, %leader
  br i1 %leads, label %loop, label %arrive
loop:
  %seen = load volatile i32, ptr addrspace(1) %word
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %arrive
arrive:
  %step = load i32, ptr addrspace(1) %word
  %count = inttoptr i32 1024 to ptr addrspace(3)
  %old = atomicrmw add ptr addrspace(3) %count, i32 %step seq_cst
  call void @lockstep.sync_warp(i32 -1)
  ret void
}
