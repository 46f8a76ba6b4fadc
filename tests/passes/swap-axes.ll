; RUN: --block=16,16 simplify survey swap-axes

; CHECK-LABEL: kernel x_picks_the_row:
; CHECK: %row = call i32 @lockstep.thread_index(i32 1)
define void @x_picks_the_row(ptr addrspace(1) %out) {
  %row = call i32 @lockstep.thread_index(i32 0)
  %column = call i32 @lockstep.thread_index(i32 1)
  %p = getelementptr [1024 x i32], ptr addrspace(1) %out, i32 %row, i32 %column
  store i32 1, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: kernel y_picks_the_row:
; CHECK: %row = call i32 @lockstep.thread_index(i32 1)
define void @y_picks_the_row(ptr addrspace(1) %out) {
  %row = call i32 @lockstep.thread_index(i32 1)
  %column = call i32 @lockstep.thread_index(i32 0)
  %p = getelementptr [1024 x i32], ptr addrspace(1) %out, i32 %row, i32 %column
  store i32 1, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: kernel warps_matter:
; CHECK: %row = call i32 @lockstep.thread_index(i32 0)
define void @warps_matter(ptr addrspace(1) %out) {
  %row = call i32 @lockstep.thread_index(i32 0)
  %column = call i32 @lockstep.thread_index(i32 1)
  %p = getelementptr [1024 x i32], ptr addrspace(1) %out, i32 %row, i32 %column
  call void @lockstep.sync_warp(i32 -1)
  store i32 1, ptr addrspace(1) %p
  ret void
}
