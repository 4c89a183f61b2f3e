; Equal tails are merged, unless the kernel specialises an instruction for an
; operand that differs.
; RUN: llc -mtriple=bpf < %s | FileCheck %s

@first_map = global i64 0, section ".maps"
@second_map = global i64 0, section ".maps"
@variable = global i32 0

; CHECK-LABEL: same_map:
; CHECK: call 1
; CHECK-NOT: call 1
define void @same_map(i1 %c, ptr %a, ptr %b) {
  br i1 %c, label %one, label %two
one:
  call ptr inttoptr (i64 1 to ptr)(ptr @first_map, ptr %a)
  br label %done
two:
  call ptr inttoptr (i64 1 to ptr)(ptr @first_map, ptr %b)
  br label %done
done:
  ret void
}

; CHECK-LABEL: two_maps:
; CHECK-COUNT-2: call 1
define void @two_maps(i1 %c, ptr %key) {
  br i1 %c, label %one, label %two
one:
  call ptr inttoptr (i64 1 to ptr)(ptr @first_map, ptr %key)
  br label %done
two:
  call ptr inttoptr (i64 1 to ptr)(ptr @second_map, ptr %key)
  br label %done
done:
  ret void
}

declare void @bpf_obj_drop_impl(ptr, ptr)

; CHECK-LABEL: two_objects:
; CHECK-COUNT-2: call bpf_obj_drop_impl
define void @two_objects(i1 %c, ptr %a, ptr %b) {
  br i1 %c, label %one, label %two
one:
  call void @bpf_obj_drop_impl(ptr %a, ptr null)
  br label %done
two:
  call void @bpf_obj_drop_impl(ptr %b, ptr null)
  br label %done
done:
  ret void
}

; CHECK-LABEL: context_and_global:
; CHECK-COUNT-2: = *(u32 *)
define i32 @context_and_global(ptr %ctx, i1 %c) section "tc" {
  br i1 %c, label %one, label %two
one:
  %a = load i32, ptr %ctx
  br label %done
two:
  %b = load i32, ptr @variable
  br label %done
done:
  %r = phi i32 [ %a, %one ], [ %b, %two ]
  ret i32 %r
}

declare void @work()

; CHECK-LABEL: asked_not_to:
; CHECK-COUNT-2: call work
define void @asked_not_to(i1 %c) {
  br i1 %c, label %one, label %two
one:
  call void @work() nomerge
  br label %done
two:
  call void @work() nomerge
  br label %done
done:
  ret void
}
