; A load far past the end of a constant does not trouble the compiler, nor the
; paths that never make it.
;
; DEFINE: %{run} = -filetype=obj %s -o - | bpf-run - --args=0 | FileCheck %s
; RUN: llc -mtriple=bpfel -mcpu=v1 %{run}
; RUN: llc -mtriple=bpfeb -mcpu=v4 %{run}

@pair = constant { i32, i32 } { i32 1, i32 77 }

; CHECK: test returns 77
define i64 @test(i64 %stray) {
entry:
  %inside = icmp eq i64 %stray, 0
  br i1 %inside, label %near, label %far
near:
  %second = load i32, ptr getelementptr (i8, ptr @pair, i64 4)
  %wide = zext i32 %second to i64
  ret i64 %wide
far:
  %a = load i64, ptr getelementptr (i8, ptr @pair, i64 1000000000)
  %b = load i64, ptr getelementptr (i8, ptr @pair, i64 1099511627776)
  %sum = add i64 %a, %b
  ret i64 %sum
}
