; Rust's debug info: generic names, named pointers, members in source order
; rather than memory order, and enums with data.
; RUN: llc -mtriple=bpfel -filetype=obj %s -o %t.o
; RUN: btf-graph dump %t.o | FileCheck %s --match-full-lines
; RUN: kernel-run %t.o --returns 17

; CHECK:      func prog(ctx: *u32) -> u32 global
; CHECK:      struct Option size=8 {_: union size=8 {_: struct size=8 {_: u32 @32} @0, Some: struct Pair_3C_u32_2C__20_u32_3E_ @0} @0}
; CHECK-NEXT: struct Pair_3C_u32_2C__20_u32_3E_ size=8 {second: u32 @0, first: u32 @32, unit: [0]unsigned char @64}

@SLOT = global { i32, i32 } { i32 17, i32 0 }, align 4, !dbg !3

define i32 @prog(ptr %ctx) nounwind section "xdp" !dbg !20 {
  %value = load i32, ptr @SLOT, !dbg !23
  ret i32 %value, !dbg !23
}

; The access string counts members as BTF has them.
; CHECK: {{ *}}+0 reloc byte_offset struct Pair_3C_u32_2C__20_u32_3E_.first (0:1)
@"llvm.Pair:0:4$0:0" = external global i32, !llvm.preserve.access.index !10 #0

define i32 @offset() nounwind {
  %offset = load i32, ptr @"llvm.Pair:0:4$0:0"
  ret i32 %offset
}

attributes #0 = { "btf_ama" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !1, emissionKind: FullDebug, globals: !{!3})
!1 = !DIFile(filename: "main.rs", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIGlobalVariableExpression(var: !4, expr: !DIExpression())
!4 = distinct !DIGlobalVariable(name: "SLOT", scope: !0, file: !1, type: !5, isDefinition: true)
!5 = !DICompositeType(tag: DW_TAG_structure_type, name: "Option", size: 64, elements: !{!6})
!6 = !DICompositeType(tag: DW_TAG_variant_part, scope: !5, size: 64, elements: !{!8}, discriminator: !7)
!7 = !DIDerivedType(tag: DW_TAG_member, scope: !5, baseType: !14, size: 32, offset: 32)
!8 = !DIDerivedType(tag: DW_TAG_member, name: "Some", scope: !6, baseType: !10, size: 64)
!10 = !DICompositeType(tag: DW_TAG_structure_type, name: "Pair<u32, u32>", size: 64, elements: !{!11, !12, !13})
!11 = !DIDerivedType(tag: DW_TAG_member, name: "first", scope: !10, baseType: !14, size: 32, offset: 32)
!12 = !DIDerivedType(tag: DW_TAG_member, name: "second", scope: !10, baseType: !14, size: 32)
!13 = !DIDerivedType(tag: DW_TAG_member, name: "unit", scope: !10, baseType: !15, offset: 64)
!14 = !DIBasicType(name: "u32", size: 32, encoding: DW_ATE_unsigned)
!15 = !DIBasicType(name: "()", encoding: DW_ATE_unsigned)
!16 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "*mut u32", baseType: !14, size: 64)
!20 = distinct !DISubprogram(name: "prog", scope: !1, file: !1, line: 6, type: !21, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !{!22})
!21 = !DISubroutineType(types: !{!14, !16})
!22 = !DILocalVariable(name: "ctx", arg: 1, scope: !20, type: !16)
!23 = !DILocation(line: 7, column: 5, scope: !20)
