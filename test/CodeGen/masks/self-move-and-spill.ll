; A 32-bit move of a register to itself clears its upper half, so it is no no-op.
; A 32-bit value keeps its bits, and gains none, on the stack.
;
; DEFINE: %{run} = -filetype=obj %s -o - | bpf-run - --args=0x700000005 | FileCheck %s
; RUN: llc -mtriple=bpfel -mcpu=v1 %{run}
; RUN: llc -mtriple=bpfeb -mcpu=v2 -mattr=+alu32 %{run}
; RUN: llc -mtriple=bpfel -mcpu=v3 %{run}
; RUN: llc -mtriple=bpfeb -mcpu=v4 %{run}

@words = global [8 x i32] [i32 -1, i32 -2, i32 -3, i32 -4,
                           i32 -5, i32 -6, i32 -7, i32 -8]

define i64 @identity(i64 %x) noinline {
  ret i64 %x
}

; The argument arrives in r1 and leaves in r1.
; CHECK: test_same_register returns 5{{$}}
define i64 @test_same_register(i32 %x) {
  %wide = zext i32 %x to i64
  %result = call i64 @identity(i64 %wide)
  ret i64 %result
}

; Only four registers survive a call, so most of these values are spilled.
; CHECK: test_spilled returns [[#mul(8, 0x100000000) - 36 - 40]]
define i64 @test_spilled(i32 %x) {
  %loaded0 = load volatile i32, ptr getelementptr (i32, ptr @words, i64 0)
  %value0 = sub i32 %loaded0, %x
  %loaded1 = load volatile i32, ptr getelementptr (i32, ptr @words, i64 1)
  %value1 = sub i32 %loaded1, %x
  %loaded2 = load volatile i32, ptr getelementptr (i32, ptr @words, i64 2)
  %value2 = sub i32 %loaded2, %x
  %loaded3 = load volatile i32, ptr getelementptr (i32, ptr @words, i64 3)
  %value3 = sub i32 %loaded3, %x
  %loaded4 = load volatile i32, ptr getelementptr (i32, ptr @words, i64 4)
  %value4 = sub i32 %loaded4, %x
  %loaded5 = load volatile i32, ptr getelementptr (i32, ptr @words, i64 5)
  %value5 = sub i32 %loaded5, %x
  %loaded6 = load volatile i32, ptr getelementptr (i32, ptr @words, i64 6)
  %value6 = sub i32 %loaded6, %x
  %loaded7 = load volatile i32, ptr getelementptr (i32, ptr @words, i64 7)
  %value7 = sub i32 %loaded7, %x
  call i64 @identity(i64 1)
  br label %later
later:
  %sum0 = call i64 @identity(i64 0)
  %wide0 = zext i32 %value0 to i64
  %sum1 = add i64 %sum0, %wide0
  %wide1 = zext i32 %value1 to i64
  %sum2 = add i64 %sum1, %wide1
  %wide2 = zext i32 %value2 to i64
  %sum3 = add i64 %sum2, %wide2
  %wide3 = zext i32 %value3 to i64
  %sum4 = add i64 %sum3, %wide3
  %wide4 = zext i32 %value4 to i64
  %sum5 = add i64 %sum4, %wide4
  %wide5 = zext i32 %value5 to i64
  %sum6 = add i64 %sum5, %wide5
  %wide6 = zext i32 %value6 to i64
  %sum7 = add i64 %sum6, %wide6
  %wide7 = zext i32 %value7 to i64
  %sum8 = add i64 %sum7, %wide7
  ret i64 %sum8
}
