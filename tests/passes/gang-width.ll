; RUN: --block=128 simplify survey choose-gangs

; CHECK: kernel short_kernel: static schedule, 64 lanes
define void @short_kernel(ptr addrspace(1) %out) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %t, ptr addrspace(1) %p
  ret void
}

; CHECK: kernel warp_barrier: static schedule, 32 lanes
define void @warp_barrier(ptr addrspace(1) %out) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %t
  call void @lockstep.sync_warp(i32 -1)
  store i32 %t, ptr addrspace(1) %p
  ret void
}

; Older code counts on the lockstep of a warp, and marks that with `volatile` or with a fence.
; CHECK: kernel volatile_access: static schedule, 32 lanes
define void @volatile_access(ptr addrspace(1) %out) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store volatile i32 %t, ptr addrspace(1) %p
  ret void
}

; CHECK: kernel fenced_steps: static schedule, 32 lanes
define void @fenced_steps(ptr addrspace(1) %out) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %t, ptr addrspace(3) null
  fence syncscope("singlethread") seq_cst
  store i32 %t, ptr addrspace(1) %p
  ret void
}

; CHECK: kernel narrow_local_stores: static schedule, 32 lanes
define void @narrow_local_stores(ptr addrspace(5) %local, i8 %byte) {
  %p0 = getelementptr i32, ptr addrspace(5) %local, i32 0
  store i8 %byte, ptr addrspace(5) %p0
  %p1 = getelementptr i32, ptr addrspace(5) %local, i32 1
  store i8 %byte, ptr addrspace(5) %p1
  %p2 = getelementptr i32, ptr addrspace(5) %local, i32 2
  store i8 %byte, ptr addrspace(5) %p2
  %p3 = getelementptr i32, ptr addrspace(5) %local, i32 3
  store i8 %byte, ptr addrspace(5) %p3
  %p4 = getelementptr i32, ptr addrspace(5) %local, i32 4
  store i8 %byte, ptr addrspace(5) %p4
  ret void
}
