; RUN: --block=32,8 simplify survey choose-gangs

; CHECK: kernel transpose: {{.*}} in patches 8 wide
define void @transpose(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = call i32 @lockstep.thread_index(i32 0)
  %y = call i32 @lockstep.thread_index(i32 1)
  %p = getelementptr [1024 x i32], ptr addrspace(1) %in, i32 %y, i32 %x
  %q = getelementptr [1024 x i32], ptr addrspace(1) %out, i32 %x, i32 %y
  %value = load i32, ptr addrspace(1) %p
  store i32 %value, ptr addrspace(1) %q
  ret void
}

; CHECK: kernel copy:
; CHECK-NOT: patches
define void @copy(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = call i32 @lockstep.thread_index(i32 0)
  %y = call i32 @lockstep.thread_index(i32 1)
  %p = getelementptr [1024 x i32], ptr addrspace(1) %in, i32 %y, i32 %x
  %q = getelementptr [1024 x i32], ptr addrspace(1) %out, i32 %y, i32 %x
  %value = load i32, ptr addrspace(1) %p
  store i32 %value, ptr addrspace(1) %q
  ret void
}
