; RUN: simplify survey bind-coordinates canonical widen

; CHECK-LABEL: kernel partner:
; CHECK-NOT: @llvm.masked.gather
; CHECK-COUNT-2: call <16 x i32> @llvm.x86.avx512.permvar
define void @partner(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %distance) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %other = xor i32 %t, %distance
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %other
  %q = getelementptr i32, ptr addrspace(1) %out, i32 %t
  %x = load i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(1) %q
  ret void
}

; CHECK-LABEL: kernel own_distance:
; CHECK: @llvm.masked.gather
define void @own_distance(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %q = getelementptr i32, ptr addrspace(1) %out, i32 %t
  %distance = load i32, ptr addrspace(1) %q
  %other = xor i32 %t, %distance
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %other
  %x = load i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(1) %q
  ret void
}

; CHECK-LABEL: kernel every_other:
; CHECK: @llvm.masked.gather
define void @every_other(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %distance) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %twice = shl i32 %t, 1
  %other = xor i32 %twice, %distance
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %other
  %q = getelementptr i32, ptr addrspace(1) %out, i32 %t
  %x = load i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(1) %q
  ret void
}
