; A mask stays unless every way to it has already cleared those bits.
;
; DEFINE: %{run} = -filetype=obj %s -o - | bpf-run - --args=3 | FileCheck %s
; RUN: llc -mtriple=bpfel -mcpu=v1 %{run}
; RUN: llc -mtriple=bpfeb -mcpu=v2 -mattr=+alu32 %{run}
; RUN: llc -mtriple=bpfel -mcpu=v3 %{run}
; RUN: llc -mtriple=bpfeb -mcpu=v4 %{run}

@half = global i16 4660

; The value is a load on the way in, but its complement round the loop.
; CHECK: test_complement returns [[#0x1234 + 0xedcb + 0x1234]]
define i64 @test_complement(i64 %rounds) {
entry:
  %loaded = load i16, ptr @half
  br label %loop
loop:
  %value = phi i16 [ %loaded, %entry ], [ %complement, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %next.sum, %loop ]
  %left = phi i64 [ %rounds, %entry ], [ %next.left, %loop ]
  %wide = zext i16 %value to i64
  %next.sum = add i64 %sum, %wide
  %complement = xor i16 %value, -1
  %next.left = add i64 %left, -1
  %more = icmp ne i64 %next.left, 0
  br i1 %more, label %loop, label %done
done:
  ret i64 %next.sum
}

; CHECK: test_narrower_than_load returns [[#0x34]]
define i64 @test_narrower_than_load(i64 %rounds) {
entry:
  %loaded = load volatile i16, ptr @half
  %none = icmp eq i64 %rounds, 0
  br i1 %none, label %zero, label %mask
mask:
  %low = and i16 %loaded, 255
  %wide = zext i16 %low to i64
  ret i64 %wide
zero:
  ret i64 0
}
