; IR from a small front end whose function debug record names no file.
; RUN: llc -march=bpf -filetype=obj -O2 -mcpu=v3 -o - %s | kernel-run --returns 2

target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "bpfel"

@LICENSE = global [4 x i8] c"GPL\00", section "license"

define i32 @prog(ptr %ctx) section "xdp" !dbg !20 {
  ret i32 2
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true, emissionKind: FullDebug)
!1 = !DIFile(filename: "filter.py", directory: "/src")
!3 = !{i32 2, !"Debug Info Version", i32 3}
!10 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!11 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64)
!20 = distinct !DISubprogram(name: "prog", scope: null, type: !21, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !{!22})
!21 = !DISubroutineType(types: !{!10, !11})
!22 = !DILocalVariable(name: "ctx", arg: 1, scope: !20, type: !11)
