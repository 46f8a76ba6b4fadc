; RUN: simplify survey bind-coordinates canonical lone-lanes

; CHECK-LABEL: kernel own_edges:
; CHECK: @lockstep.count_lanes
; CHECK: @lockstep.of_first_lane
define void @own_edges(ptr addrspace(1) %starts, ptr addrspace(1) %edges, ptr addrspace(1) %marks) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  %s = getelementptr i32, ptr addrspace(1) %starts, i32 %t
  %first = load i32, ptr addrspace(1) %s
  br label %loop
loop:
  %k = phi i32 [%first, %entry], [%next, %loop]
  %e = getelementptr i32, ptr addrspace(1) %edges, i32 %k
  %to = load i32, ptr addrspace(1) %e
  %m = getelementptr i32, ptr addrspace(1) %marks, i32 %to
  store i32 %t, ptr addrspace(1) %m
  %next = add i32 %k, 1
  %again = icmp sgt i32 %to, 0
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: kernel shared_marks:
; CHECK-NOT: @lockstep.count_lanes
define void @shared_marks(ptr addrspace(1) %starts, ptr addrspace(1) %edges) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  %s = getelementptr i32, ptr addrspace(1) %starts, i32 %t
  %first = load i32, ptr addrspace(1) %s
  br label %loop
loop:
  %k = phi i32 [%first, %entry], [%next, %loop]
  %e = getelementptr i32, ptr addrspace(1) %edges, i32 %k
  %to = load i32, ptr addrspace(1) %e
  %m = getelementptr i32, ptr addrspace(3) null, i32 %to
  store i32 %t, ptr addrspace(3) %m
  %next = add i32 %k, 1
  %again = icmp sgt i32 %to, 0
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: kernel volatile_edges:
; CHECK-NOT: @lockstep.count_lanes
define void @volatile_edges(ptr addrspace(1) %starts, ptr addrspace(1) %edges) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  %s = getelementptr i32, ptr addrspace(1) %starts, i32 %t
  %first = load i32, ptr addrspace(1) %s
  br label %loop
loop:
  %k = phi i32 [%first, %entry], [%next, %loop]
  %e = getelementptr i32, ptr addrspace(1) %edges, i32 %k
  %to = load volatile i32, ptr addrspace(1) %e
  %next = add i32 %k, 1
  %again = icmp sgt i32 %to, 0
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: kernel linked_list:
; CHECK-NOT: @lockstep.count_lanes
define void @linked_list(ptr addrspace(1) %links, ptr addrspace(1) %ends) {
entry:
  %t = call i32 @lockstep.thread_index(i32 0)
  br label %loop
loop:
  %k = phi i32 [%t, %entry], [%to, %loop]
  %e = getelementptr i32, ptr addrspace(1) %links, i32 %k
  %to = load i32, ptr addrspace(1) %e
  %again = icmp sgt i32 %to, 0
  br i1 %again, label %loop, label %done
done:
  %q = getelementptr i32, ptr addrspace(1) %ends, i32 %t
  store i32 %k, ptr addrspace(1) %q
  ret void
}
