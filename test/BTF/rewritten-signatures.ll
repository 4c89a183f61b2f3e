; A static function keeps the source's prototype when the optimiser has changed
; how it is called, unless that would not fit in the registers: Linux 7.3 then
; looks for the rest on the stack.
; RUN: llc -mtriple=bpfel -filetype=obj %s -o %t.o
; RUN: btf-graph dump %t.o | FileCheck %s
; RUN: kernel-run %t.o --returns 7

; CHECK:      func by_value(__arg1: struct big) -> struct big static
; CHECK-NEXT: func prog() -> int global
; CHECK-NEXT: func seven(__arg1: *void) -> int static
; CHECK-NEXT: func variadic(__arg1: int, __arg2: *void) -> int static

define internal i32 @seven.packed(ptr %arguments) nounwind noinline !dbg !10 {
  %first = load i32, ptr %arguments
  ret i32 %first
}

define internal void @by_value(ptr %result, i32 %field) nounwind noinline !dbg !11 {
  store i32 %field, ptr %result
  ret void
}

define internal i32 @variadic(i32 %first, ptr %rest) nounwind noinline !dbg !12 {
  %second = load i32, ptr %rest
  %sum = add i32 %first, %second
  ret i32 %sum
}

define i32 @prog(ptr %ctx) nounwind section "xdp" !dbg !13 {
  %slot = alloca i32
  %word = load volatile i32, ptr @input
  call void @by_value(ptr %slot, i32 %word), !dbg !14
  %first = call i32 @seven.packed(ptr %slot), !dbg !14
  %sum = call i32 @variadic(i32 %first, ptr %slot), !dbg !14
  %result = add i32 %sum, 1
  ret i32 %result
}

@input = global i32 3

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = !DICompositeType(tag: DW_TAG_structure_type, name: "big", size: 256, elements: !{})
!5 = !DISubroutineType(cc: DW_CC_nocall, types: !{!3, !3, !3, !3, !3, !3, !3, !3})
!6 = !DISubroutineType(types: !{!4, !4})
!7 = !DISubroutineType(types: !{!3, !3, null})
!8 = !DISubroutineType(types: !{!3})
!10 = distinct !DISubprogram(name: "seven", file: !1, line: 1, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!11 = distinct !DISubprogram(name: "by_value", file: !1, line: 2, type: !6, spFlags: DISPFlagDefinition, unit: !0)
!12 = distinct !DISubprogram(name: "variadic", file: !1, line: 3, type: !7, spFlags: DISPFlagDefinition, unit: !0)
!13 = distinct !DISubprogram(name: "prog", file: !1, line: 4, type: !8, spFlags: DISPFlagDefinition, unit: !0)
!14 = !DILocation(line: 5, scope: !13)
