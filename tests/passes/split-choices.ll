; RUN: simplify survey bind-coordinates canonical split-choices

; CHECK-LABEL: kernel clamped:
; CHECK-COUNT-2: load i32, ptr addrspace(3)
define void @clamped(ptr addrspace(1) %out, i32 %last) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %index = call i32 @llvm.smin.i32(i32 %t, i32 %last)
  %p = getelementptr i32, ptr addrspace(3) null, i32 %index
  %x = load i32, ptr addrspace(3) %p
  %q = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %x, ptr addrspace(1) %q
  ret void
}

; One of the alternatives would be a gather anyway.
; CHECK-LABEL: kernel clamped_data:
; CHECK: load i32, ptr addrspace(3)
; CHECK-NOT: load i32, ptr addrspace(3)
define void @clamped_data(ptr addrspace(1) %out, i32 %last) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %q = getelementptr i32, ptr addrspace(1) %out, i32 %t
  %data = load i32, ptr addrspace(1) %q
  %index = call i32 @llvm.smin.i32(i32 %data, i32 %last)
  %p = getelementptr i32, ptr addrspace(3) null, i32 %index
  %x = load i32, ptr addrspace(3) %p
  store i32 %x, ptr addrspace(1) %q
  ret void
}

; CHECK-LABEL: kernel joined:
; CHECK-COUNT-2: load i32, ptr addrspace(3)
define void @joined(ptr addrspace(1) %out, i32 %n) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  %q = getelementptr i32, ptr addrspace(1) %out, i32 %t
  %rim = icmp slt i32 %t, %n
  br i1 %rim, label %side, label %join
side:
  %weight = load i32, ptr addrspace(1) %q
  br label %join
join:
  %index = phi i32 [%n, %side], [%t, %entry]
  %factor = phi i32 [%weight, %side], [1, %entry]
  %p = getelementptr i32, ptr addrspace(3) null, i32 %index
  %x = load i32, ptr addrspace(3) %p
  %y = mul i32 %x, %factor
  store i32 %y, ptr addrspace(1) %q
  ret void
}

; CHECK-LABEL: kernel written_between:
; CHECK: load i32, ptr addrspace(3)
; CHECK-NOT: load i32, ptr addrspace(3)
define void @written_between(ptr addrspace(1) %out, i32 %n) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  %q = getelementptr i32, ptr addrspace(1) %out, i32 %t
  %rim = icmp slt i32 %t, %n
  br i1 %rim, label %side, label %join
side:
  store i32 %t, ptr addrspace(3) null
  br label %join
join:
  %index = phi i32 [%n, %side], [%t, %entry]
  %p = getelementptr i32, ptr addrspace(3) null, i32 %index
  %x = load i32, ptr addrspace(3) %p
  store i32 %x, ptr addrspace(1) %q
  ret void
}
