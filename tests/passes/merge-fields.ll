; RUN: simplify survey bind-coordinates canonical merge-fields

; CHECK-LABEL: kernel two_of_three:
; CHECK: load <4 x i32>
define void @two_of_three(ptr addrspace(1) %data, ptr addrspace(1) %other) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %mine = getelementptr i32, ptr addrspace(3) null, i32 %t
  %index = load i32, ptr addrspace(3) %mine
  %p = getelementptr [12 x i8], ptr addrspace(1) %data, i32 %index
  %q = getelementptr i8, ptr addrspace(1) %p, i32 8
  %x = load i32, ptr addrspace(1) %p
  %z = load i32, ptr addrspace(1) %q
  %sum = add i32 %x, %z
  store i32 %sum, ptr addrspace(3) %mine
  ret void
}

; The lanes may turn out to be consecutive.
; CHECK-LABEL: kernel neighbours:
; CHECK-NOT: <4 x i32>
define void @neighbours(ptr addrspace(1) %data, ptr addrspace(1) %other) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %mine = getelementptr i32, ptr addrspace(3) null, i32 %t
  %index = load i32, ptr addrspace(3) %mine
  %p = getelementptr [4 x i8], ptr addrspace(1) %data, i32 %index
  %q = getelementptr i8, ptr addrspace(1) %p, i32 8
  %x = load i32, ptr addrspace(1) %p
  %z = load i32, ptr addrspace(1) %q
  %sum = add i32 %x, %z
  store i32 %sum, ptr addrspace(3) %mine
  ret void
}

; CHECK-LABEL: kernel write_between:
; CHECK-NOT: <4 x i32>
define void @write_between(ptr addrspace(1) %data, ptr addrspace(1) %other) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %mine = getelementptr i32, ptr addrspace(3) null, i32 %t
  %index = load i32, ptr addrspace(3) %mine
  %p = getelementptr [12 x i8], ptr addrspace(1) %data, i32 %index
  %q = getelementptr i8, ptr addrspace(1) %p, i32 8
  %x = load i32, ptr addrspace(1) %p
  store i32 0, ptr addrspace(1) %other
  %z = load i32, ptr addrspace(1) %q
  %sum = add i32 %x, %z
  store i32 %sum, ptr addrspace(3) %mine
  ret void
}

; CHECK-LABEL: kernel volatile_field:
; CHECK-NOT: <4 x i32>
define void @volatile_field(ptr addrspace(1) %data, ptr addrspace(1) %other) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %mine = getelementptr i32, ptr addrspace(3) null, i32 %t
  %index = load i32, ptr addrspace(3) %mine
  %p = getelementptr [12 x i8], ptr addrspace(1) %data, i32 %index
  %q = getelementptr i8, ptr addrspace(1) %p, i32 8
  %x = load volatile i32, ptr addrspace(1) %p
  %z = load i32, ptr addrspace(1) %q
  %sum = add i32 %x, %z
  store i32 %sum, ptr addrspace(3) %mine
  ret void
}

; CHECK-LABEL: kernel stored_pair:
; CHECK: store <2 x i64>
define void @stored_pair(ptr addrspace(1) %data, ptr addrspace(1) %other) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %mine = getelementptr i32, ptr addrspace(3) null, i32 %t
  %index = load i32, ptr addrspace(3) %mine
  %p = getelementptr [24 x i8], ptr addrspace(1) %data, i32 %index
  %q = getelementptr i8, ptr addrspace(1) %p, i32 8
  store i64 1, ptr addrspace(1) %p
  store i64 2, ptr addrspace(1) %q
  ret void
}

; CHECK-LABEL: kernel stored_with_gaps:
; CHECK-NOT: <4 x i32>
define void @stored_with_gaps(ptr addrspace(1) %data, ptr addrspace(1) %other) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %mine = getelementptr i32, ptr addrspace(3) null, i32 %t
  %index = load i32, ptr addrspace(3) %mine
  %p = getelementptr [24 x i8], ptr addrspace(1) %data, i32 %index
  %q = getelementptr i8, ptr addrspace(1) %p, i32 8
  store i32 1, ptr addrspace(1) %p
  store i32 2, ptr addrspace(1) %q
  ret void
}

; CHECK-LABEL: kernel read_between:
; CHECK-NOT: <2 x i64>
define void @read_between(ptr addrspace(1) %data, ptr addrspace(1) %other) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %mine = getelementptr i32, ptr addrspace(3) null, i32 %t
  %index = load i32, ptr addrspace(3) %mine
  %p = getelementptr [24 x i8], ptr addrspace(1) %data, i32 %index
  %q = getelementptr i8, ptr addrspace(1) %p, i32 8
  store i64 1, ptr addrspace(1) %p
  %x = load volatile i32, ptr addrspace(1) %other
  store i64 2, ptr addrspace(1) %q
  ret void
}

; CHECK-LABEL: kernel whole_pixel:
; CHECK: store <3 x i8>
define void @whole_pixel(ptr addrspace(1) %data) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %red = getelementptr [3 x i8], ptr addrspace(1) %data, i32 %t
  %green = getelementptr i8, ptr addrspace(1) %red, i32 1
  %blue = getelementptr i8, ptr addrspace(1) %red, i32 2
  store i8 1, ptr addrspace(1) %red
  store i8 2, ptr addrspace(1) %green
  store i8 3, ptr addrspace(1) %blue
  ret void
}

; CHECK-LABEL: kernel pixel_without_alpha:
; CHECK-NOT: store <3 x i8>
define void @pixel_without_alpha(ptr addrspace(1) %data) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %red = getelementptr [4 x i8], ptr addrspace(1) %data, i32 %t
  %green = getelementptr i8, ptr addrspace(1) %red, i32 1
  %blue = getelementptr i8, ptr addrspace(1) %red, i32 2
  store i8 1, ptr addrspace(1) %red
  store i8 2, ptr addrspace(1) %green
  store i8 3, ptr addrspace(1) %blue
  ret void
}
