; RUN: opt -passes='bpf-preserve-static-offset<allow-partial>' -S %s \
; RUN:   | FileCheck %s --check-prefix=PARTIAL
; RUN: opt -passes='function(bpf-preserve-static-offset),bpf-expand-static-offsets' \
; RUN:   -S %s | FileCheck %s --implicit-check-not=' call '

target triple = "bpfel"

; Everything about an access survives the round trip.
; PARTIAL-LABEL: @round_trip(
; PARTIAL-NEXT: @llvm.bpf.getelementptr.and.load.i32(ptr elementtype([4 x i32]) %p, i1 false, i8 4, i8 0, i8 3, i1 true,
; PARTIAL-NEXT: @llvm.bpf.getelementptr.and.store.i32(i32 %v, ptr elementtype(i8) %p, i1 true, i8 0, i8 1, i8 0, i1 false, i64 immarg 4)
; PARTIAL-NEXT: ret void
; CHECK-LABEL: @round_trip(
; CHECK-NEXT: [[FROM:%.*]] = getelementptr inbounds [4 x i32], ptr %p, i64 0, i64 2
; CHECK-NEXT: %v = load atomic i32, ptr [[FROM]] syncscope("singlethread") acquire, align 8, !tbaa
; CHECK-NEXT: [[TO:%.*]] = getelementptr i8, ptr %p, i64 4
; CHECK-NEXT: store volatile i32 %v, ptr [[TO]], align 1
define void @round_trip(ptr %p) {
  %marked = call ptr @llvm.preserve.static.offset(ptr %p)
  %from = getelementptr inbounds [4 x i32], ptr %marked, i64 0, i64 2
  %v = load atomic i32, ptr %from syncscope("singlethread") acquire, align 8, !tbaa !0
  %to = getelementptr i32, ptr %from, i64 -1
  store volatile i32 %v, ptr %to, align 1
  ret void
}

; PARTIAL-LABEL: @address_is_stored(
; PARTIAL-NEXT: call ptr @llvm.preserve.static.offset
; CHECK-LABEL: @address_is_stored(
; CHECK-NEXT: %field = getelementptr i8, ptr %p, i64 8
; CHECK-NEXT: store ptr %field, ptr %slot
; CHECK-NEXT: atomicrmw add ptr %field
define void @address_is_stored(ptr %p, ptr %slot) {
  %marked = call ptr @llvm.preserve.static.offset(ptr %p)
  %field = getelementptr i8, ptr %marked, i64 8
  store ptr %field, ptr %slot
  atomicrmw add ptr %field, i64 1 monotonic
  ret void
}

; CHECK-LABEL: @unreachable_cycle(
; CHECK-NEXT: ret void
define void @unreachable_cycle() {
  ret void
dead:
  %marked = call ptr @llvm.preserve.static.offset(ptr %next)
  %next = getelementptr i8, ptr %marked, i64 8
  br label %dead
}

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
