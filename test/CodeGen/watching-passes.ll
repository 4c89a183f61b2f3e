; Each IR pass can be run alone, printed after, timed and bisected.
;
; RUN: opt -mtriple=bpf -passes=bpf-lower-switches -S %s \
; RUN:   | FileCheck %s --check-prefix=LOWERED
; RUN: llc -mtriple=bpf %s -o /dev/null -print-after=bpf-lower-switches 2>&1 \
; RUN:   | FileCheck %s --check-prefix=LOWERED
; RUN: llc -mtriple=bpf %s -o /dev/null -print-after=bpf-expand-division 2>&1 \
; RUN:   | FileCheck %s --check-prefix=DIVIDED
; RUN: llc -mtriple=bpf %s -o /dev/null -time-passes 2>&1 \
; RUN:   | FileCheck %s --check-prefix=TIMED
; RUN: llc -mtriple=bpf %s -filetype=obj -o %t.o -opt-bisect-limit=0 2>&1 \
; RUN:   | FileCheck %s --check-prefix=SKIPPED
; RUN: bpf-run %t.o --args=-7 | FileCheck %s --check-prefix=RESULT

; LOWERED-LABEL: define i64 @test(
; LOWERED-NOT:   switch i64
; LOWERED:       icmp eq i64 %x, 40

; DIVIDED:       IR Dump After bpf-expand-division
; DIVIDED:       switch i64
; DIVIDED:       sdiv

; TIMED-DAG: bpf-expand-stops
; TIMED-DAG: ReduceCountersPass

; SKIPPED: NOT running pass {{.*}}lower-switches
; RESULT: test returns 2

define i64 @test(i64 %x) {
  switch i64 %x, label %divide [
    i64 3, label %known
    i64 40, label %known
  ]
divide:
  %quotient = sdiv i64 %x, -3
  ret i64 %quotient
known:
  ret i64 0
}
