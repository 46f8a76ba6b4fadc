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

; CHECK: kernel rows_of_x: {{.*}} in patches 16 wide
define void @rows_of_x(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %x = call i32 @lockstep.thread_index(i32 0)
  %y = call i32 @lockstep.thread_index(i32 1)
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %p = getelementptr [1024 x i32], ptr addrspace(1) %in, i32 %x, i32 %k
  %value = load i32, ptr addrspace(1) %p
  %more = add i32 %sum, %value
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, 1024
  br i1 %again, label %loop, label %done
done:
  %q = getelementptr [1024 x i32], ptr addrspace(1) %out, i32 %y, i32 %x
  store i32 %more, ptr addrspace(1) %q
  ret void
}

; CHECK: kernel rows_of_both:
; CHECK-NOT: patches
define void @rows_of_both(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %x = call i32 @lockstep.thread_index(i32 0)
  %y = call i32 @lockstep.thread_index(i32 1)
  %both = add i32 %x, %y
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %p = getelementptr [1024 x i32], ptr addrspace(1) %in, i32 %both, i32 %k
  %value = load i32, ptr addrspace(1) %p
  %more = add i32 %sum, %value
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, 1024
  br i1 %again, label %loop, label %done
done:
  %q = getelementptr [1024 x i32], ptr addrspace(1) %out, i32 %y, i32 %x
  store i32 %more, ptr addrspace(1) %q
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
