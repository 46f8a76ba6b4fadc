; RUN: --avx2 simplify survey bind-coordinates canonical widen

; CHECK-LABEL: kernel stretch:
; CHECK-COUNT-4: store <8 x i32>
define void @stretch(ptr addrspace(1) %data) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %mine = getelementptr i32, ptr addrspace(3) null, i32 %t
  %value = load i32, ptr addrspace(3) %mine
  %is_wanted = icmp sgt i32 %value, 0
  br i1 %is_wanted, label %write, label %end
write:
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %t
  store i32 %value, ptr addrspace(1) %p
  br label %end
end:
  ret void
}

; Overlapping stores would write a word twice.
; CHECK-LABEL: kernel volatile_stretch:
; CHECK-NOT: store {{.*}}<8 x i32>
define void @volatile_stretch(ptr addrspace(1) %data) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %mine = getelementptr i32, ptr addrspace(3) null, i32 %t
  %value = load i32, ptr addrspace(3) %mine
  %is_wanted = icmp sgt i32 %value, 0
  br i1 %is_wanted, label %write, label %end
write:
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %t
  store volatile i32 %value, ptr addrspace(1) %p
  br label %end
end:
  ret void
}
