; RUN: simplify narrow-offsets canonical

; CHECK-LABEL: kernel shared_index:
; CHECK-NOT: i64
; CHECK: store
define void @shared_index(i32 %n) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %index = sub i32 %n, %t
  %wide = zext i32 %index to i64
  %bytes = mul i64 %wide, 68
  %low = trunc i64 %bytes to i32
  %p = inttoptr i32 %low to ptr addrspace(3)
  %more = add i64 %bytes, 4
  %next = trunc i64 %more to i32
  %q = inttoptr i32 %next to ptr addrspace(3)
  %x = load i32, ptr addrspace(3) %p
  store i32 %x, ptr addrspace(3) %q
  ret void
}

; A shift to the right brings high bits down.
; CHECK-LABEL: kernel high_bits:
; CHECK: mul i64
; CHECK: lshr i64
define void @high_bits(i64 %n) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %wide = zext i32 %t to i64
  %product = mul i64 %wide, %n
  %high = lshr i64 %product, 20
  %low = trunc i64 %high to i32
  %p = inttoptr i32 %low to ptr addrspace(3)
  store i8 0, ptr addrspace(3) %p
  ret void
}
