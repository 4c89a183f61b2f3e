; The verifier refuses even a copy of a register that was never written.
; RUN: llc -mtriple=bpf -filetype=obj %s -o - | bpf-run - test --args=0 | FileCheck %s
; CHECK: test returns 3

define internal i64 @work(i64 %x) noinline {
  %r = add i64 %x, 3
  ret i64 %r
}

define i64 @test(i64 %n) {
entry:
  %c = icmp ne i64 %n, 0
  br i1 %c, label %set, label %join
set:
  %v = call i64 @work(i64 %n)
  br label %join
join:
  %maybe = phi i64 [ undef, %entry ], [ %v, %set ]
  %doubled = shl i64 %maybe, 1
  %w = call i64 @work(i64 %n)
  %r = select i1 %c, i64 %doubled, i64 %w
  store volatile i64 %doubled, ptr @scratch
  ret i64 %r
}

@scratch = global i64 0
