; RUN: simplify survey bind-coordinates canonical split-inductions

; CHECK-LABEL: kernel flat_index:
; CHECK: {{^}}loop:
; CHECK: %[[SHARED:.*]] = mul i32 %k, %
; CHECK: add i32 %{{.*}}, %[[SHARED]]
define void @flat_index(ptr addrspace(1) %data, i32 %n) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  %x = urem i32 %t, %n
  %y = udiv i32 %t, %n
  br label %loop
loop:
  %k = phi i32 [0, %entry], [%next, %loop]
  %row = add i32 %k, %y
  %start = mul i32 %row, %n
  %i = add i32 %start, %x
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %i
  store i32 %k, ptr addrspace(1) %p
  %next = add i32 %k, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: kernel own_pitch:
; CHECK-NOT: mul i32 %k
define void @own_pitch(ptr addrspace(1) %data, i32 %n) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  %x = urem i32 %t, %n
  %y = udiv i32 %t, %n
  br label %loop
loop:
  %k = phi i32 [0, %entry], [%next, %loop]
  %row = add i32 %k, %y
  %i = mul i32 %row, %x
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %i
  store i32 %k, ptr addrspace(1) %p
  %next = add i32 %k, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}
