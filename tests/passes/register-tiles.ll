; RUN: inline simplify survey unroll-tiles bind-coordinates canonical register-tiles

; With 32 sums and room for 16, the loop is unrolled, and the first sum is finished before the last is begun.
; CHECK-LABEL: kernel many_sums:
; CHECK-NOT: phi
; CHECK-COUNT-8: @llvm.fma.f32({{.*}}, float 2.000000e+00,
; CHECK: @llvm.fma.f32({{.*}}, float 3.300000e+01,
define void @many_sums(ptr addrspace(1) %data) {
entry:
  %sums = alloca [32 x float]
  store [32 x float] zeroinitializer, ptr %sums
  %t = call i32 @lockstep.thread_index(i32 0)
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %p = getelementptr [32 x float], ptr addrspace(1) %data, i32 %i, i32 %t
  %x = load float, ptr addrspace(1) %p
  call void @sixteen(ptr %sums, i32 0, float %x, i1 false)
  call void @sixteen(ptr %sums, i32 16, float %x, i1 false)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 8
  br i1 %again, label %loop, label %done
done:
  call void @sixteen(ptr %sums, i32 0, float 0.0, i1 true)
  call void @sixteen(ptr %sums, i32 16, float 0.0, i1 true)
  ret void
}

; CHECK-LABEL: kernel few_sums:
; CHECK: phi
define void @few_sums(ptr addrspace(1) %data) {
entry:
  %sums = alloca [32 x float]
  store [32 x float] zeroinitializer, ptr %sums
  %t = call i32 @lockstep.thread_index(i32 0)
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %p = getelementptr [32 x float], ptr addrspace(1) %data, i32 %i, i32 %t
  %x = load float, ptr addrspace(1) %p
  call void @four(ptr %sums, i32 0, float %x, i1 false)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 8
  br i1 %again, label %loop, label %done
done:
  call void @four(ptr %sums, i32 0, float 0.0, i1 true)
  ret void
}

; Adds (k + 2) * x to sum k, or in the end writes that sum out.
define internal void @one(ptr %sums, i32 %first, i32 %offset, float %x, i1 %end) {
  %k = add i32 %first, %offset
  %p = getelementptr float, ptr %sums, i32 %k
  %sum = load float, ptr %p
  br i1 %end, label %write, label %add
write:
  store volatile float %sum, ptr addrspace(3) null
  ret void
add:
  %number = add i32 %k, 2
  %weight = uitofp i32 %number to float
  %more = call float @llvm.fma.f32(float %x, float %weight, float %sum)
  store float %more, ptr %p
  ret void
}

define internal void @four(ptr %sums, i32 %first, float %x, i1 %end) {
  call void @one(ptr %sums, i32 %first, i32 0, float %x, i1 %end)
  call void @one(ptr %sums, i32 %first, i32 1, float %x, i1 %end)
  call void @one(ptr %sums, i32 %first, i32 2, float %x, i1 %end)
  call void @one(ptr %sums, i32 %first, i32 3, float %x, i1 %end)
  ret void
}

define internal void @sixteen(ptr %sums, i32 %first, float %x, i1 %end) {
  %second = add i32 %first, 4
  %third = add i32 %first, 8
  %fourth = add i32 %first, 12
  call void @four(ptr %sums, i32 %first, float %x, i1 %end)
  call void @four(ptr %sums, i32 %second, float %x, i1 %end)
  call void @four(ptr %sums, i32 %third, float %x, i1 %end)
  call void @four(ptr %sums, i32 %fourth, float %x, i1 %end)
  ret void
}
