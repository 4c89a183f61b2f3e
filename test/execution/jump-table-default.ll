; Instruction selection lists the range check before a jump table twice in the
; PHIs of the default block. The two entries must not part ways.
;
; RUN: llc -mtriple=bpfel -mcpu=v4 -bpf-min-jump-table-entries=4 -filetype=obj %s -o %t.o
; RUN: bpf-run %t.o pick --args=9,100 | FileCheck %s --check-prefix=DEFAULT
; RUN: bpf-run %t.o pick --args=2,100 | FileCheck %s --check-prefix=DEFAULT
; RUN: bpf-run %t.o pick --args=3,100 | FileCheck %s --check-prefix=CASE
;
; DEFAULT: pick returns 700{{$}}
; CASE: pick returns 20{{$}}

@slot = global i64 5

define i64 @pick(i32 %key, i64 %given) {
entry:
  switch i32 %key, label %join [
    i32 0, label %zero
    i32 1, label %one
    i32 3, label %three
    i32 4, label %four
  ]
zero:
  store volatile i64 %given, ptr @slot
  br label %join
one:
  store volatile i32 %key, ptr @slot
  br label %join
three:
  %loaded = load volatile i64, ptr @slot
  br label %join
four:
  %sum = add i64 %given, 4
  br label %join
join:
  %a = phi i64 [ %given, %entry ], [ %given, %zero ], [ 1, %one ], [ %loaded, %three ], [ %given, %four ]
  %b = phi i64 [ 7, %entry ], [ 2, %zero ], [ %given, %one ], [ 4, %three ], [ %sum, %four ]
  %product = mul i64 %a, %b
  ret i64 %product
}
