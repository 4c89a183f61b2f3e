; A path goes past a test of a constant that it brings, or one that it has just
; made. A test that is only implied stays, since the verifier may need it.
;
; RUN: opt -mtriple=bpf -passes=bpf-thread-jumps,simplifycfg -S %s | FileCheck %s

declare i32 @work(i32)

; CHECK-LABEL: @constant(
; CHECK:       br i1 %bad, label %fail, label %go
; CHECK:       fail:
; CHECK-NEXT:  [[CODE:%.*]] = phi i32 {{.*}}[ -22, %entry ]
; CHECK-NEXT:  call i32 @work(i32 [[CODE]])
define void @constant(i1 %bad) {
entry:
  br i1 %bad, label %join, label %go
go:
  %result = call i32 @work(i32 0)
  br label %join
join:
  %error = phi i32 [ -22, %entry ], [ %result, %go ]
  %failed = icmp slt i32 %error, 0
  br i1 %failed, label %fail, label %done
fail:
  call i32 @work(i32 %error)
  br label %done
done:
  ret void
}

; CHECK-LABEL: @selected(
; CHECK-NOT:   {{select|icmp}}
; CHECK:       call i32 @work(i32 -14)
define void @selected(i1 %bad) {
entry:
  %error = select i1 %bad, i32 -14, i32 0
  %failed = icmp slt i32 %error, 0
  br i1 %failed, label %fail, label %done
fail:
  call i32 @work(i32 %error)
  br label %done
done:
  ret void
}

; CHECK-LABEL: @repeated(
; CHECK:       br i1 %small, label %use, label %other
; CHECK-LABEL: @implied(
; CHECK:       br i1 %small, label %join, label %other
define void @repeated(i32 %x) {
entry:
  %small = icmp ult i32 %x, 10
  br i1 %small, label %join, label %other
other:
  %y = call i32 @work(i32 0)
  br label %join
join:
  %index = phi i32 [ %x, %entry ], [ %y, %other ]
  %large = icmp ugt i32 %index, 9
  br i1 %large, label %done, label %use
use:
  call i32 @work(i32 %index)
  br label %done
done:
  ret void
}

define void @implied(i32 %x) {
entry:
  %small = icmp ult i32 %x, 10
  br i1 %small, label %join, label %other
other:
  %y = call i32 @work(i32 0)
  br label %join
join:
  %index = phi i32 [ %x, %entry ], [ %y, %other ]
  %large = icmp ugt i32 %index, 19
  br i1 %large, label %done, label %use
use:
  call i32 @work(i32 %index)
  br label %done
done:
  ret void
}

; The loop would have a second entry.
; CHECK-LABEL: @header(
; CHECK:       br label %head
define void @header() {
entry:
  br label %head
head:
  %state = phi i32 [ 1, %entry ], [ %next, %body ]
  %over = icmp eq i32 %state, 0
  br i1 %over, label %done, label %body
body:
  %next = call i32 @work(i32 %state)
  br label %head
done:
  ret void
}
