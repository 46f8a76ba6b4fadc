; RUN: --block=128 --shared-bytes=64 simplify survey bind-coordinates canonical widen

; The second region reads shared memory once, before its loop over the gangs.
; CHECK-LABEL: kernel only_reads:
; CHECK: {{^}}gangs{{[0-9]+}}:
; CHECK: {{^}}gangs{{[0-9]+}}:
; CHECK-NEXT: load i32
define void @only_reads(ptr addrspace(1) %out) {
  %t = call i32 @lockstep.thread_index(i32 0)
  store i32 %t, ptr addrspace(3) null
  call i32 @lockstep.barrier(i32 0, i32 0, i1 false)
  %common = load i32, ptr addrspace(3) null
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %common, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: kernel also_writes:
; CHECK: {{^}}gangs{{[0-9]+}}:
; CHECK: {{^}}gangs{{[0-9]+}}:
; CHECK-NEXT: br label
define void @also_writes(ptr addrspace(1) %out) {
  %t = call i32 @lockstep.thread_index(i32 0)
  store i32 %t, ptr addrspace(3) null
  call i32 @lockstep.barrier(i32 0, i32 0, i1 false)
  %common = load i32, ptr addrspace(3) null
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %common, ptr addrspace(1) %p
  store i32 0, ptr addrspace(3) null
  ret void
}
