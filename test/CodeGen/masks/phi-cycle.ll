; Three PHIs pass their values round. The extension goes if all that enters the
; cycle is clean, and stays for one bad input, however far from the use.
;
; DEFINE: %{run} = -filetype=obj %s -o - | bpf-run - --args=0x700000005,3 | FileCheck %s
; RUN: llc -mtriple=bpfel -mcpu=v1 %{run}
; RUN: llc -mtriple=bpfeb -mcpu=v2 -mattr=+alu32 %{run}
; RUN: llc -mtriple=bpfel -mcpu=v3 %{run}
; RUN: llc -mtriple=bpfeb -mcpu=v4 %{run}
; RUN: llc -mtriple=bpfel -mcpu=v1 < %s | FileCheck %s --check-prefix=CODE

@word = global i32 9

; CHECK: test_all_clean returns 4{{$}}
; CODE-LABEL: test_all_clean:
; CODE-NOT: >>= 32
; CODE: exit
define i64 @test_all_clean(i32 %x, i64 %rounds) {
entry:
  %a.first = load volatile i32, ptr @word
  %b.first = load volatile i32, ptr @word
  br label %loop
loop:
  %a = phi i32 [ %a.first, %entry ], [ %b, %loop ]
  %b = phi i32 [ %b.first, %entry ], [ %c, %loop ]
  %c = phi i32 [ 4, %entry ], [ %a, %loop ]
  %left = phi i64 [ %rounds, %entry ], [ %next.left, %loop ]
  %next.left = add i64 %left, -1
  %more = icmp ne i64 %next.left, 0
  br i1 %more, label %loop, label %done
done:
  %wide = zext i32 %a to i64
  ret i64 %wide
}

; CHECK: test_one_dirty returns 5{{$}}
define i64 @test_one_dirty(i32 %x, i64 %rounds) {
entry:
  %a.first = load volatile i32, ptr @word
  %b.first = load volatile i32, ptr @word
  br label %loop
loop:
  %a = phi i32 [ %a.first, %entry ], [ %b, %loop ]
  %b = phi i32 [ %b.first, %entry ], [ %c, %loop ]
  %c = phi i32 [ %x, %entry ], [ %a, %loop ]
  %left = phi i64 [ %rounds, %entry ], [ %next.left, %loop ]
  %next.left = add i64 %left, -1
  %more = icmp ne i64 %next.left, 0
  br i1 %more, label %loop, label %done
done:
  %wide = zext i32 %a to i64
  ret i64 %wide
}
