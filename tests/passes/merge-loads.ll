; RUN: simplify survey bind-coordinates canonical merge-loads widen

; The volatile load asks whether the tile is filled.
; CHECK-LABEL: kernel own_row:
; CHECK-COUNT-16: load <16 x i32>
; CHECK: load volatile
define void @own_row(ptr addrspace(1) %data, ptr addrspace(1) %sums, i32 %n) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  %row = mul i32 %t, %n
  br label %loop
loop:
  %k = phi i32 [0, %entry], [%next, %loop]
  %sum = phi i32 [0, %entry], [%more, %loop]
  %i = add i32 %row, %k
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %i
  %x = load i32, ptr addrspace(1) %p
  %more = add i32 %sum, %x
  %next = add i32 %k, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  store i32 %more, ptr addrspace(3) null
  ret void
}

; CHECK-LABEL: kernel store_elsewhere:
; CHECK: icmp ule <32 x i64>
; CHECK-COUNT-16: load <16 x i32>
define void @store_elsewhere(ptr addrspace(1) %data, ptr addrspace(1) %sums, i32 %n) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  %row = mul i32 %t, %n
  %q = getelementptr i32, ptr addrspace(1) %sums, i32 %row
  br label %loop
loop:
  %k = phi i32 [0, %entry], [%next, %loop]
  %sum = phi i32 [0, %entry], [%more, %loop]
  %i = add i32 %row, %k
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %i
  %x = load i32, ptr addrspace(1) %p
  %more = add i32 %sum, %x
  store i32 %more, ptr addrspace(1) %q
  %next = add i32 %k, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  store i32 %more, ptr addrspace(3) null
  ret void
}

; CHECK-LABEL: kernel store_anywhere:
; CHECK-NOT: load volatile
define void @store_anywhere(ptr addrspace(1) %data, ptr addrspace(1) %sums, i32 %n) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  %row = mul i32 %t, %n
  br label %loop
loop:
  %k = phi i32 [0, %entry], [%next, %loop]
  %sum = phi i32 [0, %entry], [%more, %loop]
  %i = add i32 %row, %k
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %i
  %x = load i32, ptr addrspace(1) %p
  %more = add i32 %sum, %x
  %q = getelementptr i32, ptr addrspace(1) %sums, i32 %x
  store i32 %more, ptr addrspace(1) %q
  %next = add i32 %k, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  store i32 %more, ptr addrspace(3) null
  ret void
}

; CHECK-LABEL: kernel fenced:
; CHECK-NOT: load volatile
define void @fenced(ptr addrspace(1) %data, ptr addrspace(1) %sums, i32 %n) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  %row = mul i32 %t, %n
  br label %loop
loop:
  %k = phi i32 [0, %entry], [%next, %loop]
  %sum = phi i32 [0, %entry], [%more, %loop]
  %i = add i32 %row, %k
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %i
  %x = load i32, ptr addrspace(1) %p
  %more = add i32 %sum, %x
  fence seq_cst
  %next = add i32 %k, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  store i32 %more, ptr addrspace(3) null
  ret void
}

; CHECK-LABEL: kernel few_trips:
; CHECK-NOT: load volatile
define void @few_trips(ptr addrspace(1) %data, ptr addrspace(1) %sums, i32 %n) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  %row = mul i32 %t, %n
  br label %loop
loop:
  %k = phi i32 [0, %entry], [%next, %loop]
  %sum = phi i32 [0, %entry], [%more, %loop]
  %i = add i32 %row, %k
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %i
  %x = load i32, ptr addrspace(1) %p
  %more = add i32 %sum, %x
  %next = add i32 %k, 1
  %again = icmp slt i32 %next, 3
  br i1 %again, label %loop, label %done
done:
  store i32 %more, ptr addrspace(3) null
  ret void
}
