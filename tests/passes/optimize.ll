; RUN: --avx2 simplify survey bind-coordinates canonical widen optimize

; CHECK-LABEL: kernel flags_by_register:
; CHECK-NOT: <32 x i1>
; CHECK-COUNT-4: bitcast <8 x i1>
; CHECK-NOT: <32 x i1>
define void @flags_by_register(ptr addrspace(1) %data) {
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
