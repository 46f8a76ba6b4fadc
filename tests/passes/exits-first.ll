; RUN: simplify survey bind-coordinates canonical exits-first

; CHECK-LABEL: kernel store_on_the_way_out:
; CHECK-COUNT-2: store i32
define void @store_on_the_way_out(ptr addrspace(1) %out) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %odd = trunc i32 %t to i1
  br i1 %odd, label %stay, label %last
stay:
  call i32 @lockstep.barrier(i32 0, i32 0, i1 false)
  br label %last
last:
  store i32 %t, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: kernel warp_barrier:
; CHECK-COUNT-2: store i32
define void @warp_barrier(ptr addrspace(1) %out) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %odd = trunc i32 %t to i1
  br i1 %odd, label %stay, label %last
stay:
  call void @lockstep.sync_warp(i32 -1)
  br label %last
last:
  store i32 %t, ptr addrspace(1) %out
  ret void
}

; The odd lanes do not wait for the even ones.
; CHECK-LABEL: kernel barrier_for_some_lanes:
; CHECK: store i32
; CHECK-NOT: store i32
define void @barrier_for_some_lanes(ptr addrspace(1) %out) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %odd = trunc i32 %t to i1
  br i1 %odd, label %stay, label %last
stay:
  call void @lockstep.sync_warp(i32 u0xaaaaaaaa)
  br label %last
last:
  store i32 %t, ptr addrspace(1) %out
  ret void
}
