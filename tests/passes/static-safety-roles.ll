; RUN: simplify survey bind-coordinates canonical yield-in-waits static-safety
; Some lanes poll, as a producer's elected lane does, while the rest of their warp is idle.

; The idle lanes skip the signal too.
; CHECK: kernel same_lanes_signal: static schedule
define void @same_lanes_signal(ptr addrspace(1) %word, i32 %leader) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  %own = getelementptr i32, ptr addrspace(1) %word, i32 %t
  %leads = icmp eq i32 %t, %leader
  %other = icmp ugt i32 %t, 7
  br i1 %leads, label %loop, label %between
loop:
  %seen = load volatile i32, ptr addrspace(1) %word
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %after
after:
  store i32 1, ptr addrspace(1) %word
  br label %between
between:
  br i1 %leads, label %signal, label %done
signal:
  store volatile i32 2, ptr addrspace(1) %own
  br label %done
done:
  ret void
}

; The loop may be waiting for that signal.
; CHECK: kernel other_lanes_signal: dynamic schedule, because lanes of one warp may wait for each other
define void @other_lanes_signal(ptr addrspace(1) %word, i32 %leader) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  %own = getelementptr i32, ptr addrspace(1) %word, i32 %t
  %leads = icmp eq i32 %t, %leader
  %other = icmp ugt i32 %t, 7
  br i1 %leads, label %loop, label %between
loop:
  %seen = load volatile i32, ptr addrspace(1) %word
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %after
after:
  store i32 1, ptr addrspace(1) %word
  br label %between
between:
  br i1 %other, label %signal, label %done
signal:
  store volatile i32 2, ptr addrspace(1) %own
  br label %done
done:
  ret void
}

; They could not signal before the loop has ended.
; CHECK: kernel warp_meets_first: static schedule
define void @warp_meets_first(ptr addrspace(1) %word, i32 %leader) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  %own = getelementptr i32, ptr addrspace(1) %word, i32 %t
  %leads = icmp eq i32 %t, %leader
  %other = icmp ugt i32 %t, 7
  br i1 %leads, label %loop, label %between
loop:
  %seen = load volatile i32, ptr addrspace(1) %word
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %after
after:
  store i32 1, ptr addrspace(1) %word
  br label %between
between:
  call void @lockstep.sync_warp(i32 -1)
  br i1 %other, label %signal, label %done
signal:
  store volatile i32 2, ptr addrspace(1) %own
  br label %done
done:
  ret void
}

; This mask may leave out the lane that polls.
; CHECK: kernel some_lanes_meet_first: dynamic schedule, because lanes of one warp may wait for each other
define void @some_lanes_meet_first(ptr addrspace(1) %word, i32 %leader) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  %own = getelementptr i32, ptr addrspace(1) %word, i32 %t
  %leads = icmp eq i32 %t, %leader
  %other = icmp ugt i32 %t, 7
  br i1 %leads, label %loop, label %between
loop:
  %seen = load volatile i32, ptr addrspace(1) %word
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %after
after:
  store i32 1, ptr addrspace(1) %word
  br label %between
between:
  call void @lockstep.sync_warp(i32 -256)
  br i1 %other, label %signal, label %done
signal:
  store volatile i32 2, ptr addrspace(1) %own
  br label %done
done:
  ret void
}

; No second lane can leave the loop before it.
; CHECK: kernel one_lane_has_its_own_flag: static schedule
define void @one_lane_has_its_own_flag(ptr addrspace(1) %word, i32 %leader) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  %own = getelementptr i32, ptr addrspace(1) %word, i32 %t
  %leads = icmp eq i32 %t, %leader
  %other = icmp ugt i32 %t, 7
  br i1 %leads, label %loop, label %between
loop:
  %seen = load volatile i32, ptr addrspace(1) %own
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %after
after:
  store i32 1, ptr addrspace(1) %word
  br label %between
between:
  br i1 %leads, label %signal, label %done
signal:
  store volatile i32 2, ptr addrspace(1) %own
  br label %done
done:
  ret void
}

; One may, and then signal to the other.
; CHECK: kernel two_lanes_have_their_own_flags: dynamic schedule, because lanes of one warp may wait for each other
define void @two_lanes_have_their_own_flags(ptr addrspace(1) %word, i32 %leader) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  %own = getelementptr i32, ptr addrspace(1) %word, i32 %t
  %leads = icmp ult i32 %t, 2
  %other = icmp ugt i32 %t, 7
  br i1 %leads, label %loop, label %between
loop:
  %seen = load volatile i32, ptr addrspace(1) %own
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %after
after:
  store i32 1, ptr addrspace(1) %word
  br label %between
between:
  br i1 %leads, label %signal, label %done
signal:
  store volatile i32 2, ptr addrspace(1) %own
  br label %done
done:
  ret void
}

; In the next trip another lane leads, and it signals before it polls.
; CHECK: kernel lanes_take_turns: dynamic schedule, because lanes of one warp may wait for each other
define void @lanes_take_turns(ptr addrspace(1) %word, i32 %trips) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  br label %trip
trip:
  %turn = phi i32 [ 0, %entry ], [ %next, %latch ]
  %leads = icmp eq i32 %t, %turn
  br i1 %leads, label %signal, label %latch
signal:
  store volatile i32 %turn, ptr addrspace(1) %word
  br label %loop
loop:
  %seen = load volatile i32, ptr addrspace(1) %word
  %again = icmp eq i32 %seen, %turn
  br i1 %again, label %loop, label %latch
latch:
  %next = add i32 %turn, 1
  %more = icmp ult i32 %next, %trips
  br i1 %more, label %trip, label %done
done:
  ret void
}
