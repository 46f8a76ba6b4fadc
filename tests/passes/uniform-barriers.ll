; RUN: --block=128 simplify survey bind-coordinates canonical widen

; No gang has a counter in its frame, and there are no rounds.
; CHECK-LABEL: kernel same_trips:
; CHECK-NEXT: frames: 64 bytes
; CHECK-NOT: {{^}}round:
define void @same_trips(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  store i32 %i, ptr addrspace(3) null
  call i32 @lockstep.barrier(i32 0, i32 0, i1 false)
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; Each gang may read another bound.
; CHECK-LABEL: kernel trips_from_memory:
; CHECK: {{^}}round:
define void @trips_from_memory(ptr addrspace(1) %bound) {
entry:
  %n = load i32, ptr addrspace(1) %bound
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  store i32 %i, ptr addrspace(3) null
  call i32 @lockstep.barrier(i32 0, i32 0, i1 false)
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: kernel some_leave:
; CHECK: {{^}}round:
define void @some_leave(i32 %n) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %stays = icmp slt i32 %t, %n
  br i1 %stays, label %meet, label %done
meet:
  call i32 @lockstep.barrier(i32 0, i32 0, i1 false)
  store i32 %t, ptr addrspace(3) null
  br label %done
done:
  ret void
}
