; An index beyond a vector gives poison, also in a function whose floating-point
; vectors are taken apart.
;
; RUN: llc -mtriple=bpfel -filetype=obj %s -o - | bpf-run - --args=3 | FileCheck %s

; CHECK: test returns [[#0x40400000]]
define i64 @test(i16 %three) {
  %integers = insertelement <2 x i16> zeroinitializer, i16 %three, i32 1
  %stray = extractelement <2 x i16> %integers, i32 447983
  %spoilt = insertelement <2 x i16> %integers, i16 %stray, i32 447983
  %floats = uitofp <2 x i16> %integers to <2 x float>
  %float = extractelement <2 x float> %floats, i32 1
  %bits = bitcast float %float to i32
  %wide = zext i32 %bits to i64
  ret i64 %wide
}
