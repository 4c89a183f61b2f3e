; Every path ends in an exit, and __bpf_trap is called only where the program
; asks for it or could not run anyway, unless the kernel is known to have it.
; RUN: llc -mtriple=bpf < %s | FileCheck %s --check-prefixes=CHECK,OLD,MARK
; RUN: llc -mtriple=bpf -bpf-min-kernel=6.16 < %s | FileCheck %s --check-prefixes=CHECK,NEW,MARK
; RUN: llc -mtriple=bpf -bpf-disable-trap-unreachable < %s | FileCheck %s --check-prefixes=CHECK,OLD,NOMARK

declare void @work()
declare void @die() noreturn

; CHECK-LABEL: asked:
; CHECK: call __bpf_trap
; CHECK-NEXT: exit
define void @asked() {
  call void @llvm.trap()
  unreachable
}

; CHECK-LABEL: hopeless:
; MARK: call __bpf_trap
; NOMARK-NOT: {{call|exit}}
define void @hopeless() {
  unreachable
}

; CHECK-LABEL: sometimes:
; OLD-NOT: __bpf_trap
; NEW: call __bpf_trap
define void @sometimes(i1 %c) {
  br i1 %c, label %never, label %done
never:
  call void @work()
  unreachable
done:
  ret void
}

; CHECK-LABEL: after_noreturn:
; CHECK: call die
; CHECK-NEXT: exit
define void @after_noreturn() {
  call void @die()
  unreachable
}
; CHECK: .weak __bpf_trap
