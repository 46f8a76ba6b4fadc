; RUN: simplify survey bind-coordinates canonical widen

; CHECK-LABEL: kernel common_bound:
; CHECK: icmp slt i32 31,
define void @common_bound(ptr addrspace(1) %data, i32 %n) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %t
  %inside = icmp slt i32 %t, %n
  br i1 %inside, label %work, label %done
work:
  store i32 0, ptr addrspace(1) %p
  br label %done
done:
  ret void
}

; CHECK-LABEL: kernel own_bound:
; CHECK-NOT: icmp slt i32
; CHECK: icmp slt <32 x i32>
define void @own_bound(ptr addrspace(1) %data, i32 %n) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %t
  %own = load i32, ptr addrspace(1) %p
  %inside = icmp slt i32 %t, %own
  br i1 %inside, label %work, label %done
work:
  store i32 0, ptr addrspace(1) %p
  br label %done
done:
  ret void
}
