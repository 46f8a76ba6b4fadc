; RUN: simplify survey bind-coordinates canonical widen

; The sum could wrap between lanes, so a scalar test guards the vector load.
; CHECK-LABEL: kernel widened_index:
; CHECK-NOT: gather
; CHECK: icmp sle i32 {{.*}}, 2147483616
; CHECK: load <32 x i32>
define void @widened_index(ptr addrspace(1) %data, i32 %first) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %index = add i32 %t, %first
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %index
  %mine = getelementptr i32, ptr addrspace(3) null, i32 %t
  %value = load i32, ptr addrspace(1) %p
  store i32 %value, ptr addrspace(3) %mine
  ret void
}

; CHECK-LABEL: kernel unknown_step:
; CHECK-NEXT: gather at
define void @unknown_step(ptr addrspace(1) %data, i32 %step) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %index = mul i32 %t, %step
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %index
  %mine = getelementptr i32, ptr addrspace(3) null, i32 %t
  %value = load i32, ptr addrspace(1) %p
  store i32 %value, ptr addrspace(3) %mine
  ret void
}
