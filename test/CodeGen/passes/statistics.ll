; Passes count their rewrites, and machine passes the slots that they save.
;
; RUN: rm -rf %t && mkdir %t
; RUN: llc -mtriple=bpf %s -o %t/out.s -save-stats=obj
; RUN: FileCheck %s < %t/out.stats
; RUN: %if asserts %{ \
; RUN:   llc -mtriple=bpf %s -o /dev/null -bpf-debug-only=bpf-bit-tests 2>&1 \
; RUN:     | FileCheck %s --check-prefix=DEBUG --implicit-check-not=bpf- %}

; CHECK-DAG: "bpf-bit-tests.NumTests": 1
; CHECK-DAG: "bpf-bit-tests.SlotsRemoved": 1
; CHECK-DAG: "bpf-lower-switches.NumLowered": 1

; DEBUG: bpf-bit-tests on test
; DEBUG: bpf-bit-tests: Masks made bit tests: {{.*}}AND_ri {{.*}}, 4

define void @test(i64 %flags, i64 %kind, ptr %p) {
  %bit = and i64 %flags, 4
  %is_set = icmp ne i64 %bit, 0
  br i1 %is_set, label %done, label %choose
choose:
  switch i64 %kind, label %done [
    i64 3, label %store
    i64 40, label %store
  ]
store:
  store i64 %kind, ptr %p
  br label %done
done:
  ret void
}
