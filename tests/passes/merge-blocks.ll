; RUN: --block=128 simplify survey choose-gangs

; CHECK: kernel independent: {{.*}} up to 128 blocks at a time
define void @independent(ptr addrspace(1) %out) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %t, ptr addrspace(1) %p
  ret void
}

; CHECK: kernel shared_memory: {{.*}} lanes{{$}}
define void @shared_memory(ptr addrspace(1) %out) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %t, ptr addrspace(3) null
  store i32 %t, ptr addrspace(1) %p
  ret void
}

; CHECK: kernel polls: {{.*}} lanes{{$}}
define void @polls(ptr addrspace(1) %flag) {
entry:
  br label %wait
wait:
  %seen = atomicrmw or ptr addrspace(1) %flag, i32 0 seq_cst
  %unset = icmp eq i32 %seen, 0
  br i1 %unset, label %wait, label %done
done:
  ret void
}
