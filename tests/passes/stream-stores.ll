; RUN: simplify survey bind-coordinates canonical widen

; CHECK-LABEL: kernel copy:
; CHECK: !nontemporal
define void @copy(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %q = getelementptr i32, ptr addrspace(1) %out, i32 %t
  %x = load i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(1) %q
  ret void
}

; CHECK-LABEL: kernel in_place:
; CHECK-NOT: !nontemporal
define void @in_place(ptr addrspace(1) %data) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %t
  %x = load i32, ptr addrspace(1) %p
  %y = add i32 %x, 1
  store i32 %y, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: kernel published:
; CHECK-NOT: !nontemporal
define void @published(ptr addrspace(1) %out, ptr addrspace(1) %flag) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %q = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %t, ptr addrspace(1) %q
  fence seq_cst
  store i32 1, ptr addrspace(1) %flag
  ret void
}
