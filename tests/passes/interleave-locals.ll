; RUN: --local-bytes=40 simplify survey place-locals

; CHECK-LABEL: kernel indexed_array:
; CHECK: [[LANE:%[0-9]+]] = call i32 @lockstep.gang_lane()
; CHECK: mul i32 [[LANE]], 4{{$}}
define void @indexed_array(i32 %index) {
  %p = getelementptr i32, ptr addrspace(5) null, i32 %index
  store i32 1, ptr addrspace(5) %p
  ret void
}

; CHECK-LABEL: kernel address_escapes:
; CHECK: [[LANE:%[0-9]+]] = call i32 @lockstep.gang_lane()
; CHECK: mul i32 [[LANE]], 40
define void @address_escapes(ptr addrspace(1) %out) {
  %address = call i64 @lockstep.local_base()
  store i64 %address, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: kernel doubles:
; CHECK: [[LANE:%[0-9]+]] = call i32 @lockstep.gang_lane()
; CHECK: mul i32 [[LANE]], 8{{$}}
define void @doubles(i32 %index) {
  %p = getelementptr double, ptr addrspace(5) null, i32 %index
  store double 1.0, ptr addrspace(5) %p, align 8
  ret void
}

; CHECK-LABEL: kernel doubles_and_a_word:
; CHECK: [[LANE:%[0-9]+]] = call i32 @lockstep.gang_lane()
; CHECK: mul i32 [[LANE]], 4{{$}}
define void @doubles_and_a_word(i32 %index) {
  %p = getelementptr double, ptr addrspace(5) null, i32 %index
  store double 1.0, ptr addrspace(5) %p, align 8
  store i32 1, ptr addrspace(5) null
  ret void
}
