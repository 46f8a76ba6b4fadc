; RUN: simplify survey bind-coordinates canonical widen

; CHECK-LABEL: kernel one_warp:
; CHECK-NEXT: frames: 0 bytes
; CHECK-NOT: {{^}}resume
define void @one_warp(ptr addrspace(1) %data) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %t
  %x = load i32, ptr addrspace(1) %p
  call i32 @lockstep.barrier(i32 0, i32 0, i1 false)
  store i32 %x, ptr addrspace(3) null
  ret void
}
