; RUN: simplify survey bind-coordinates canonical widen

; The step may be 1.
; CHECK-LABEL: kernel unknown_step:
; CHECK-DAG: load <32 x i32>
; CHECK-DAG: @llvm.masked.gather
define void @unknown_step(ptr addrspace(1) %data, i32 %step) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %index = mul i32 %t, %step
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %index
  %mine = getelementptr i32, ptr addrspace(3) null, i32 %t
  %value = load i32, ptr addrspace(1) %p
  store i32 %value, ptr addrspace(3) %mine
  ret void
}

; The gang's two ends are tested first.
; CHECK-LABEL: kernel index_from_data:
; CHECK: extractelement <32 x i32> {{.*}} 31
; CHECK: br i1
; CHECK: icmp ne <32 x i32>
define void @index_from_data(ptr addrspace(1) %data) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %q = getelementptr i32, ptr addrspace(1) %data, i32 %t
  %index = load i32, ptr addrspace(1) %q
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %index
  %mine = getelementptr i32, ptr addrspace(3) null, i32 %t
  %value = load i32, ptr addrspace(1) %p
  store i32 %value, ptr addrspace(3) %mine
  ret void
}

; CHECK-LABEL: kernel row_and_column:
; CHECK: getelementptr [4 x i8], ptr {{.*}}, <32 x i32>
define void @row_and_column(ptr addrspace(1) %data) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %q = getelementptr i32, ptr addrspace(1) %data, i32 %t
  %mine = getelementptr i32, ptr addrspace(3) null, i32 %t
  %row = load i32, ptr addrspace(1) %q
  %column = load i32, ptr addrspace(3) %mine
  %start = getelementptr i32, ptr addrspace(1) %data, i32 %row
  %p = getelementptr i32, ptr addrspace(1) %start, i32 %column
  %value = load i32, ptr addrspace(1) %p
  store i32 %value, ptr addrspace(3) %mine
  ret void
}

; CHECK-LABEL: kernel long_row:
; CHECK-NOT: getelementptr [4 x i8], ptr {{.*}}, <32 x i32>
define void @long_row(ptr addrspace(1) %data) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %q = getelementptr i64, ptr addrspace(1) %data, i32 %t
  %mine = getelementptr i32, ptr addrspace(3) null, i32 %t
  %row = load i64, ptr addrspace(1) %q
  %column = load i32, ptr addrspace(3) %mine
  %start = getelementptr i32, ptr addrspace(1) %data, i64 %row
  %p = getelementptr i32, ptr addrspace(1) %start, i32 %column
  %value = load i32, ptr addrspace(1) %p
  store i32 %value, ptr addrspace(3) %mine
  ret void
}

; CHECK-LABEL: kernel divided_rank:
; CHECK: udiv i32
define void @divided_rank(i32 %width) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %row = sdiv i32 %t, %width
  %mine = getelementptr i32, ptr addrspace(3) null, i32 %t
  store i32 %row, ptr addrspace(3) %mine
  ret void
}

; CHECK-LABEL: kernel divided_data:
; CHECK-NOT: udiv i32
define void @divided_data(i32 %width) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %mine = getelementptr i32, ptr addrspace(3) null, i32 %t
  %value = load i32, ptr addrspace(3) %mine
  %row = sdiv i32 %value, %width
  store i32 %row, ptr addrspace(3) %mine
  ret void
}
