; RUN: opt -passes=bpf-lower-arenas -S %s | FileCheck %s
; RUN: llc -filetype=obj %s -o - | llvm-readelf -S - | FileCheck %s --check-prefix=ELF

target triple = "bpfel"

; ELF: .addr_space.1 PROGBITS {{.*}} WA
; CHECK: @zero = addrspace(1) global [4 x i32] zeroinitializer, section ".addr_space.1"
; CHECK: @fixed = addrspace(1) global i32 3, section ".addr_space.1"
; CHECK: @placed = addrspace(1) global i32 0, section "mine"
@zero = addrspace(1) global [4 x i32] zeroinitializer
@fixed = addrspace(1) constant i32 3
@placed = addrspace(1) global i32 0, section "mine"

; The stored pointer stays the user's address.
; CHECK-LABEL: @once_per_base(
; CHECK-NEXT: [[BASE:%.*]] = addrspacecast ptr addrspace(1) %p to ptr
; CHECK-NEXT: [[FIELD:%.*]] = getelementptr i8, ptr [[BASE]], i64 8
; CHECK-NEXT: store ptr addrspace(1) %p, ptr [[FIELD]]
; CHECK-NEXT: atomicrmw add ptr [[BASE]]
; CHECK-NEXT: cmpxchg ptr [[FIELD]]
; CHECK-NEXT: %next = load ptr addrspace(1), ptr [[BASE]]
; CHECK-NEXT: [[NEXT:%.*]] = addrspacecast ptr addrspace(1) %next to ptr
; CHECK-NEXT: load i32, ptr [[NEXT]]
define i32 @once_per_base(ptr addrspace(1) %p) {
  %field = getelementptr i8, ptr addrspace(1) %p, i64 8
  store ptr addrspace(1) %p, ptr addrspace(1) %field
  atomicrmw add ptr addrspace(1) %p, i64 1 monotonic
  cmpxchg ptr addrspace(1) %field, i64 0, i64 1 seq_cst seq_cst
  %next = load ptr addrspace(1), ptr addrspace(1) %p
  %v = load i32, ptr addrspace(1) %next
  ret i32 %v
}

; CHECK-LABEL: @global(
; CHECK-NEXT: load i32, ptr getelementptr (i8, ptr addrspacecast (ptr addrspace(1) @zero to ptr), i64 8)
define i32 @global() {
  %v = load i32, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @zero, i64 8)
  ret i32 %v
}

; CHECK-LABEL: @from_null(
; CHECK: addrspacecast ptr addrspace(1) %address to ptr
define i32 @from_null(i64 %number) {
  %address = getelementptr i8, ptr addrspace(1) null, i64 %number
  %v = load i32, ptr addrspace(1) %address
  ret i32 %v
}

; CHECK-LABEL: @blocks(
; CHECK: @llvm.memcpy.p0.p0.i64
; CHECK: @llvm.memmove.p0.p0.i64
; CHECK: @llvm.memset.p0.i64
define void @blocks(ptr addrspace(1) %p, ptr addrspace(1) %q, ptr %stack) {
  call void @llvm.memcpy(ptr addrspace(1) %p, ptr %stack, i64 4, i1 false)
  call void @llvm.memmove(ptr addrspace(1) %p, ptr addrspace(1) %q, i64 4, i1 false)
  call void @llvm.memset(ptr addrspace(1) %q, i8 0, i64 4, i1 false)
  ret void
}

; CHECK-LABEL: @walk(
; CHECK: %node = phi
; CHECK-NEXT: [[NODE:%.*]] = addrspacecast ptr addrspace(1) %node to ptr
; CHECK-NEXT: load ptr addrspace(1), ptr [[NODE]]
define void @walk(ptr addrspace(1) %head) {
entry:
  br label %loop
loop:
  %node = phi ptr addrspace(1) [%head, %entry], [%next, %loop]
  %next = load ptr addrspace(1), ptr addrspace(1) %node
  %done = icmp eq ptr addrspace(1) %next, null
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
