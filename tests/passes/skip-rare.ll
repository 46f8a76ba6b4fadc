; RUN: simplify survey bind-coordinates canonical skip-rare

; CHECK-LABEL: kernel one_side_divides:
; CHECK: @lockstep.ballot
; CHECK: br i1
; CHECK: fdiv
define void @one_side_divides(ptr addrspace(1) %data) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %p = getelementptr float, ptr addrspace(1) %data, i32 %t
  %x = load float, ptr addrspace(1) %p
  %inverse = fdiv float 1.0, %x
  %large = fcmp ogt float %x, 1.0
  %y = select i1 %large, float %inverse, float %x
  store float %y, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: kernel needed_anyway:
; CHECK-NOT: @lockstep.ballot
define void @needed_anyway(ptr addrspace(1) %data) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %p = getelementptr float, ptr addrspace(1) %data, i32 %t
  %x = load float, ptr addrspace(1) %p
  %inverse = fdiv float 1.0, %x
  %large = fcmp ogt float %x, 1.0
  %y = select i1 %large, float %inverse, float %x
  store float %y, ptr addrspace(1) %p
  store float %inverse, ptr addrspace(3) null
  ret void
}
