; RUN: llc -mtriple=bpfel -filetype=obj %s -o %t.o
; RUN: btf-graph dump %t.o | FileCheck %s
; RUN: kernel-run %t.o --returns 2

; CHECK:      code prog in xdp
; CHECK-NEXT: +0 line /src/a.c:1:0 |first|
; CHECK-NEXT: +1 line /src/a.c:2:3 |  second|
; CHECK-NEXT: +6 line /src/a.c:2:1023 |  second|
; CHECK-NEXT: +7 line /src/a.c:4194303:1 ||
; CHECK-NEXT: +8 line /abs/b.h:1:1 ||
; CHECK-NEXT: code no_file in xdp
; CHECK-NEXT: +0 line :0:0 ||
; CHECK-NOT:  line

define i32 @prog() nounwind section "xdp" !dbg !4 {
  call void asm sideeffect "r1 = 0", ""()
  call void asm sideeffect "l_${:uid}: /* two */ r1 = 1; r1 = 2", ""(), !dbg !7
  call void asm sideeffect "r1 = 3", ""(), !dbg !7
  call void asm sideeffect "r1 = 4", ""(), !dbg !DILocation(line: 0, scope: !4)
  call void asm sideeffect "r1 = 5", ""(), !dbg !7

  ; Two records at one address would make the kernel refuse the program.
  call void asm sideeffect "", ""(), !dbg !8
  call void asm sideeffect "/* r1 = 0 */ # r1 = 0", ""(), !dbg !8
  call void asm sideeffect "m_${:uid}: 1: // r1 = 0", ""(), !dbg !8
  call void asm sideeffect ".if 0; r1 = 0; .endif", ""(), !dbg !8

  call void asm sideeffect ".8byte 0xb7", ""(), !dbg !DILocation(line: 2, column: 5000, scope: !4)
  call void asm sideeffect "r1 = 7", ""(), !dbg !DILocation(line: 5000000, column: 1, scope: !4)
  %result = call i32 asm sideeffect "$0 = 2", "={r0}"(), !dbg !11
  ret i32 %result, !dbg !11
}

define i32 @no_file() nounwind section "xdp" !dbg !6 {
  ret i32 2
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "/src", source: "first\0A  second\0A")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = distinct !DISubprogram(name: "prog", file: !1, line: 1, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DISubroutineType(types: !{!3})
!6 = distinct !DISubprogram(name: "no_file", type: !5, spFlags: DISPFlagDefinition, unit: !0)
!7 = !DILocation(line: 2, column: 3, scope: !4)
!8 = !DILocation(line: 1, column: 9, scope: !4)
!9 = !DIFile(filename: "/abs/b.h", directory: "/src")
!10 = !DILexicalBlockFile(scope: !4, file: !9, discriminator: 0)
!11 = !DILocation(line: 1, column: 1, scope: !10)
