; RUN: simplify canonical yield-in-waits

; CHECK-LABEL: kernel volatile_flag:
; CHECK: @lockstep.yield
define void @volatile_flag(ptr addrspace(1) %word) {
entry:
  br label %loop
loop:
  %seen = load volatile i32, ptr addrspace(1) %word
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: kernel counted_loop:
; CHECK-NOT: @lockstep.yield
define void @counted_loop(ptr addrspace(1) %word) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %seen = load volatile i32, ptr addrspace(1) %word
  store i32 %seen, ptr addrspace(3) null
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 100
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: kernel through_shared_memory:
; CHECK: @lockstep.yield
define void @through_shared_memory(ptr addrspace(1) %word, i32 %index) {
entry:
  br label %loop
loop:
  %seen = load volatile i32, ptr addrspace(1) %word
  %mine = getelementptr i32, ptr addrspace(3) null, i32 %index
  store i32 %seen, ptr addrspace(3) %mine
  call i32 @lockstep.barrier(i32 0, i32 0, i1 false)
  %first = load i32, ptr addrspace(3) null
  %again = icmp eq i32 %first, 0
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: kernel plain_flag:
; CHECK: @lockstep.yield
define void @plain_flag() {
entry:
  br label %loop
loop:
  call void @lockstep.sync_warp(i32 -1)
  %seen = load i32, ptr addrspace(3) null
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: kernel retry:
; CHECK-NOT: @lockstep.yield
define void @retry(ptr addrspace(1) %word) {
entry:
  br label %loop
loop:
  %expected = phi i32 [0, %entry], [%found, %loop]
  %desired = mul i32 %expected, 3
  %found = call i32 @lockstep.atomic_cas(ptr addrspace(1) %word, i32 %expected, i32 %desired)
  %again = icmp ne i32 %found, %expected
  br i1 %again, label %loop, label %done
done:
  ret void
}

; Success alone does not end the loop.
; CHECK-LABEL: kernel versioned_lock:
; CHECK: @lockstep.yield
define void @versioned_lock(ptr addrspace(1) %word) {
entry:
  br label %loop
loop:
  %expected = phi i32 [0, %entry], [%found, %loop]
  %desired = or i32 %expected, 1
  %found = call i32 @lockstep.atomic_cas(ptr addrspace(1) %word, i32 %expected, i32 %desired)
  %failed = icmp ne i32 %found, %expected
  %held = trunc i32 %found to i1
  %again = or i1 %failed, %held
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: kernel tickets:
; CHECK-NOT: @lockstep.yield
define void @tickets(ptr addrspace(1) %word) {
entry:
  br label %loop
loop:
  %ticket = atomicrmw add ptr addrspace(1) %word, i32 1 seq_cst
  %again = icmp slt i32 %ticket, 100
  br i1 %again, label %loop, label %done
done:
  ret void
}

; Each addition takes the word further from what ends the loop.
; CHECK-LABEL: kernel lock_by_addition:
; CHECK: @lockstep.yield
define void @lock_by_addition(ptr addrspace(1) %word) {
entry:
  br label %loop
loop:
  %ticket = atomicrmw add ptr addrspace(1) %word, i32 1 seq_cst
  %again = icmp sgt i32 %ticket, 0
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: kernel ticket_given_back:
; CHECK: @lockstep.yield
define void @ticket_given_back(ptr addrspace(1) %word) {
entry:
  br label %loop
loop:
  %ticket = atomicrmw add ptr addrspace(1) %word, i32 1 seq_cst
  atomicrmw add ptr addrspace(1) %word, i32 -1 seq_cst
  %again = icmp slt i32 %ticket, 100
  br i1 %again, label %loop, label %done
done:
  ret void
}
