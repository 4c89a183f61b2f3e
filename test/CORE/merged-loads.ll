; A load from a PHI or select of relocation globals works, and a relocation is
; reached only on the path that chooses it.
; RUN: opt -passes=bpf-legalize-relocations -S %s | FileCheck %s
; RUN: llc -filetype=obj %s -o %t.o
; RUN: bpf-run %t.o selected --args=1 | FileCheck %s --check-prefix=FOUR
; RUN: bpf-run %t.o selected --args=0 | FileCheck %s --check-prefix=EIGHT
; RUN: bpf-run %t.o mixed --args=2 | FileCheck %s --check-prefix=FOUR
; RUN: bpf-run %t.o mixed --args=3 | FileCheck %s --check-prefix=EIGHT
; RUN: bpf-run %t.o mixed --args=9 | FileCheck %s --check-prefix=REAL
; FOUR: returns 4
; EIGHT: returns 8
; REAL: returns 77

target triple = "bpfel"

@"llvm.s:0:4$0:0" = external global i64, !llvm.preserve.access.index !3 #0
; Linking two modules leaves such a suffix.
@"llvm.s:0:8$0:1.1" = external global i64, !llvm.preserve.access.index !3 #0
@real = global i64 77

; CHECK-LABEL: @selected(
; CHECK: br i1 %c
; CHECK: load i64, ptr @"llvm.s:0:4$0:0"
; CHECK: br i1 %c
; CHECK: load i64, ptr @"llvm.s:0:8$0:1.1"
define i64 @selected(i64 %n) nounwind !dbg !7 {
  %c = icmp ne i64 %n, 0
  %p = select i1 %c, ptr @"llvm.s:0:4$0:0", ptr @"llvm.s:0:8$0:1.1"
  %v = load i64, ptr %p
  ret i64 %v
}

; CHECK-LABEL: @mixed(
; CHECK-NOT: @"llvm.
; CHECK: switch
define i64 @mixed(i64 %n) nounwind !dbg !8 {
entry:
  switch i64 %n, label %other [ i64 1, label %join
                                i64 2, label %join
                                i64 3, label %three ]
three:
  br label %join
other:
  br label %join
join:
  %p = phi ptr [@"llvm.s:0:4$0:0", %entry], [@"llvm.s:0:4$0:0", %entry],
               [@"llvm.s:0:8$0:1.1", %three], [@real, %other]
  %v = load i64, ptr %p
  ret i64 %v
}

attributes #0 = { "btf_ama" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "merged.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DICompositeType(tag: DW_TAG_structure_type, name: "s", size: 96, elements: !{!4, !5})
!4 = !DIDerivedType(tag: DW_TAG_member, name: "a", baseType: !6, size: 32, offset: 32)
!5 = !DIDerivedType(tag: DW_TAG_member, name: "b", baseType: !6, size: 32, offset: 64)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = distinct !DISubprogram(name: "selected", file: !1, line: 1, type: !9, spFlags: DISPFlagDefinition, unit: !0)
!8 = distinct !DISubprogram(name: "mixed", file: !1, line: 2, type: !9, spFlags: DISPFlagDefinition, unit: !0)
!9 = !DISubroutineType(types: !{!6})
