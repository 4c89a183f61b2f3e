; The name of a pass that is gone is still accepted.
;
; RUN: llc -mtriple=bpf -stop-after=bpf-delay-results %s -o %t.mir
; RUN: llc -mtriple=bpf -run-pass=bpf-delay-results %t.mir -o %t.again.mir
; RUN: llc -mtriple=bpf -start-after=bpf-delay-results %t.again.mir -o - | FileCheck %s

; CHECK:      r0 = 7
; CHECK-NEXT: exit
define i64 @seven() {
  ret i64 7
}
