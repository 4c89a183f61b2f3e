; IR as a Rust front end writes it: a generic struct name and a named pointer
; type in the debug information.
; RUN: llc -march=bpf -filetype=obj -O2 -mcpu=v3 -o - %s | kernel-run --returns 17

target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "bpfel"

@SLOT = global { i32, i32 } { i32 17, i32 0 }, align 4, !dbg !5
@LICENSE = global [4 x i8] c"GPL\00", section "license"

define i32 @prog(ptr %ctx) section "xdp" !dbg !20 {
  %v = load volatile i32, ptr @SLOT, align 4, !dbg !25
  ret i32 %v, !dbg !25
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}
!0 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !1, isOptimized: true, emissionKind: FullDebug, globals: !{!5})
!1 = !DIFile(filename: "main.rs", directory: "/src")
!3 = !{i32 2, !"Debug Info Version", i32 3}
!5 = !DIGlobalVariableExpression(var: !6, expr: !DIExpression())
!6 = distinct !DIGlobalVariable(name: "SLOT", scope: !0, file: !1, line: 3, type: !7, isLocal: false, isDefinition: true)
!7 = !DICompositeType(tag: DW_TAG_structure_type, name: "Pair<u32, u32>", file: !1, size: 64, align: 32, elements: !{!8, !9})
!8 = !DIDerivedType(tag: DW_TAG_member, name: "__0", scope: !7, file: !1, baseType: !10, size: 32, align: 32)
!9 = !DIDerivedType(tag: DW_TAG_member, name: "__1", scope: !7, file: !1, baseType: !10, size: 32, align: 32, offset: 32)
!10 = !DIBasicType(name: "u32", size: 32, encoding: DW_ATE_unsigned)
!11 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "*mut u32", baseType: !10, size: 64, align: 64)
!20 = distinct !DISubprogram(name: "prog", scope: !1, file: !1, line: 6, type: !21, scopeLine: 6, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !{!22})
!21 = !DISubroutineType(types: !{!10, !11})
!22 = !DILocalVariable(name: "ctx", arg: 1, scope: !20, file: !1, line: 6, type: !11)
!25 = !DILocation(line: 7, column: 5, scope: !20)
