; RUN: simplify survey bind-coordinates canonical widen

; Another core may be writing a flag and a value together.
; CHECK-LABEL: kernel volatile_quad_load:
; CHECK-NOT: load {{(volatile )?}}i32, ptr %{{[0-9]+}}, align 1
; CHECK: load volatile <4 x i32>
define void @volatile_quad_load(ptr addrspace(1) %data) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %p = getelementptr <4 x i32>, ptr addrspace(1) %data, i32 1
  %quad = load volatile <4 x i32>, ptr addrspace(1) %p
  %x = extractelement <4 x i32> %quad, i32 0
  %w = extractelement <4 x i32> %quad, i32 3
  %sum = add i32 %x, %w
  store i32 %sum, ptr addrspace(3) null
  ret void
}

; CHECK-LABEL: kernel volatile_quad_store:
; CHECK-NOT: store volatile i32
; CHECK: store volatile <4 x i32>
; CHECK-NOT: store volatile i32
define void @volatile_quad_store(ptr addrspace(1) %cell) {
  %t = call i32 @lockstep.thread_index(i32 0)
  %odd = trunc i32 %t to i1
  br i1 %odd, label %publish, label %done
publish:
  %quad = insertelement <4 x i32> zeroinitializer, i32 %t, i32 3
  store volatile <4 x i32> %quad, ptr addrspace(1) %cell
  br label %done
done:
  ret void
}

; CHECK-LABEL: kernel guarded_store:
; CHECK: @llvm.masked.store
define void @guarded_store(ptr addrspace(1) %data, i32 %n) {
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
