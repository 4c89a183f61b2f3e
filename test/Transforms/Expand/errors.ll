; What only other front ends write is refused in words, too.
;
; RUN: not llc -mtriple=bpfel %s -o /dev/null 2>&1 | FileCheck %s --implicit-check-not=error:

@per_thread = thread_local global [2 x i32] zeroinitializer
@other_name = alias void (), ptr @convention

; CHECK: error: {{.*}} BPF has no thread-local variables such as 'per_thread'
define i32 @thread_local() {
  %value = load i32, ptr getelementptr (i32, ptr @per_thread, i64 1)
  ret i32 %value
}

; CHECK: error: {{.*}} BPF has one calling convention; remove the attribute that gives 'convention' another
define preserve_mostcc void @convention() {
  ret void
}

; CHECK: error: {{.*}} BPF has no floating-point type wider than 64 bits
define void @quadruple(ptr %p) {
  %x = load fp128, ptr %p
  %sum = fadd fp128 %x, %x
  store fp128 %sum, ptr %p
  ret void
}

; CHECK: error: {{.*}} BPF has no atomic operation on 16 bytes
define void @wide_atomic(ptr %p) {
  store atomic i128 0, ptr %p monotonic, align 16
  ret void
}

; CHECK: error: {{.*}} an atomic operation on 8 bytes needs an address that is a multiple of that
define void @misaligned_atomic(ptr %p) {
  atomicrmw add ptr %p, i64 1 monotonic, align 4
  ret void
}

declare void @callee()

; CHECK: error: {{.*}} BPF has no exceptions
define void @exceptions() personality ptr @callee {
  invoke void @callee() to label %done unwind label %cleanup
cleanup:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
done:
  ret void
}

; CHECK: error: {{.*}} BPF has no tail call of a function
define void @tail() {
  musttail call void @callee()
  ret void
}

; CHECK: error: {{.*}} BPF has nothing like 'llvm.x86.rdtsc'
define i64 @other_target() {
  %time = call i64 @llvm.x86.rdtsc()
  ret i64 %time
}

; Each round's block is still in use in the next.
; CHECK: error: {{.*}} a BPF stack frame has a fixed size
define void @alloca_in_loop() {
entry:
  br label %loop
loop:
  %previous = phi ptr [ null, %entry ], [ %block, %loop ]
  %block = alloca i64
  %again = icmp ne ptr %previous, %block
  br i1 %again, label %loop, label %done
done:
  ret void
}
