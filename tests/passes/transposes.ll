; RUN: simplify survey bind-coordinates canonical widen

; CHECK-LABEL: kernel own_row:
; CHECK-COUNT-32: load <4 x i32>
; CHECK: shufflevector <32 x i32>
define void @own_row(ptr addrspace(1) %data) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %p = getelementptr <4 x i32>, ptr addrspace(1) %data, i32 %t
  %quad = load <4 x i32>, ptr addrspace(1) %p
  %x = extractelement <4 x i32> %quad, i32 0
  %w = extractelement <4 x i32> %quad, i32 3
  %sum = add i32 %x, %w
  store i32 %sum, ptr addrspace(3) null
  ret void
}

; CHECK-LABEL: kernel common_row:
; CHECK-NOT: load <4 x i32>
define void @common_row(ptr addrspace(1) %data) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %p = getelementptr <4 x i32>, ptr addrspace(1) %data, i32 1
  %quad = load <4 x i32>, ptr addrspace(1) %p
  %x = extractelement <4 x i32> %quad, i32 0
  %w = extractelement <4 x i32> %quad, i32 3
  %sum = add i32 %x, %w
  store i32 %sum, ptr addrspace(3) null
  ret void
}
