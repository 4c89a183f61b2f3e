; A branch to an empty block after a call that does not return must still land
; inside the function, or the kernel refuses it.
; RUN: llc -filetype=obj -bpf-disable-trap-unreachable %s -o - | kernel-run --returns 2
; RUN: llc -O0 -filetype=obj -bpf-disable-trap-unreachable %s -o - | kernel-run --returns 2

target triple = "bpfel"

define i32 @dead_end() nounwind section "xdp" {
  %which = call i64 asm sideeffect "$0 = 0", "=r"()
  switch i64 %which, label %done [ i64 1, label %fail
                                   i64 2, label %empty ]
done:
  ret i32 2
fail:
  call void inttoptr (i64 5 to ptr)() noreturn
  br label %empty
empty:
  unreachable
}
