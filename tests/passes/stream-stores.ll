; RUN: simplify survey bind-coordinates canonical widen

; CHECK-LABEL: kernel copy:
; CHECK: !nontemporal
define void @copy(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %block = call i32 @lockstep.block_index(i32 0)
  %p = getelementptr [32 x i32], ptr addrspace(1) %in, i32 %block, i32 %t
  %q = getelementptr [32 x i32], ptr addrspace(1) %out, i32 %block, i32 %t
  %x = load i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(1) %q
  ret void
}

; CHECK-LABEL: kernel in_place:
; CHECK-NOT: !nontemporal
define void @in_place(ptr addrspace(1) %data) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %block = call i32 @lockstep.block_index(i32 0)
  %p = getelementptr [32 x i32], ptr addrspace(1) %data, i32 %block, i32 %t
  %x = load i32, ptr addrspace(1) %p
  %y = add i32 %x, 1
  store i32 %y, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: kernel published:
; CHECK-NOT: !nontemporal
define void @published(ptr addrspace(1) %out, ptr addrspace(1) %flag) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %block = call i32 @lockstep.block_index(i32 0)
  %q = getelementptr [32 x i32], ptr addrspace(1) %out, i32 %block, i32 %t
  store i32 %t, ptr addrspace(1) %q
  fence seq_cst
  store i32 1, ptr addrspace(1) %flag
  ret void
}

; CHECK-LABEL: kernel sum_in_memory:
; CHECK-NOT: !nontemporal
define void @sum_in_memory(ptr addrspace(1) %out, i32 %n) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  %block = call i32 @lockstep.block_index(i32 0)
  %q = getelementptr [32 x i32], ptr addrspace(1) %out, i32 %block, i32 %t
  br label %loop
loop:
  %k = phi i32 [0, %entry], [%next, %loop]
  store i32 %k, ptr addrspace(1) %q
  %next = add i32 %k, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}
