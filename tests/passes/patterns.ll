; RUN: simplify survey bind-coordinates canonical widen

; CHECK-LABEL: kernel halves_alike:
; CHECK-NOT: gather
; CHECK: load <16 x i32>
; CHECK-NOT: gather
define void @halves_alike(ptr addrspace(1) %data) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %index = urem i32 %t, 16
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %index
  %mine = getelementptr i32, ptr addrspace(3) null, i32 %t
  %value = load i32, ptr addrspace(1) %p
  store i32 %value, ptr addrspace(3) %mine
  ret void
}

; CHECK-LABEL: kernel index_from_data:
; CHECK-NEXT: gather at
define void @index_from_data(ptr addrspace(1) %data) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %q = getelementptr i32, ptr addrspace(1) %data, i32 %t
  %index = load i32, ptr addrspace(1) %q
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %index
  %mine = getelementptr i32, ptr addrspace(3) null, i32 %t
  %value = load i32, ptr addrspace(1) %p
  store i32 %value, ptr addrspace(3) %mine
  ret void
}
