; A long condition with two users is tested once, and kept as one flag.
;
; RUN: opt -mtriple=bpf -passes=bpf-split-conditions -S %s | FileCheck %s

; CHECK-NOT: select i1 {{.*}} i1
; CHECK-COUNT-4: br i1
; CHECK: phi i1 [ true,
; CHECK-NOT: select i1 {{.*}} i1
define i32 @is_self(i8 %a, i8 %b, i8 %c, i8 %d, ptr %out) {
  %s = icmp eq i8 %a, 115
  %e = icmp eq i8 %b, 101
  %l = icmp eq i8 %c, 108
  %f = icmp eq i8 %d, 102
  %se = select i1 %s, i1 %e, i1 false
  %sel = select i1 %se, i1 %l, i1 false
  %self = select i1 %sel, i1 %f, i1 false
  store i1 %self, ptr %out
  %result = select i1 %self, i32 3, i32 9
  ret i32 %result
}
