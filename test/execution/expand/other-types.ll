; Types and operations that C cannot ask for on BPF.
;
; RUN: llc -mtriple=bpfel -filetype=obj %s -o - | bpf-run - --args=-300,7 | FileCheck %s
; RUN: llc -mtriple=bpfeb -mcpu=v1 -O0 -filetype=obj %s -o - | bpf-run - --args=-300,7 | FileCheck %s

; (-300 * 2^80 / 7) >> 70 = floor(-307200 / 7) = -43886
; CHECK-DAG: test_odd_width returns 43886
define i64 @test_odd_width(i64 %a, i64 %b) {
  %x = sext i64 %a to i100
  %y = sext i64 %b to i100
  %scaled = shl i100 %x, 80
  %quotient = sdiv i100 %scaled, %y
  %top = ashr i100 %quotient, 70
  %low = trunc i100 %top to i64
  %result = sub i64 0, %low
  ret i64 %result
}

; (2^64 - 300) * 2^100 mod 7 = (2 - 6) * 2 mod 7 = 6
; CHECK-DAG: test_three_words returns 6
define i64 @test_three_words(i64 %a, i64 %b) {
  %x = zext i64 %a to i192
  %y = zext i64 %b to i192
  %scaled = shl i192 %x, 100
  %rest = urem i192 %scaled, %y
  %result = trunc i192 %rest to i64
  ret i64 %result
}

; -300 / 7 is -1.33929 * 2^5: the sign, exponent 20 and fraction 347.
; CHECK-DAG: test_half returns 53595
define i64 @test_half(i64 %a, i64 %b) {
  %x = sitofp i64 %a to half
  %y = sitofp i64 %b to half
  %quotient = fdiv half %x, %y
  %bits = bitcast half %quotient to i16
  %result = zext i16 %bits to i64
  ret i64 %result
}

; -300 saturates at -128, and 7 * 100 at 127.
; CHECK-DAG: test_saturating_vector returns 32640
define i64 @test_saturating_vector(i64 %a, i64 %b) {
  %first = insertelement <2 x i64> poison, i64 %a, i32 0
  %both = insertelement <2 x i64> %first, i64 %b, i32 1
  %numbers = sitofp <2 x i64> %both to <2 x float>
  %scaled = fmul <2 x float> %numbers, <float 1.0, float 100.0>
  %unused = extractelement <2 x float> %scaled, i32 9
  %bytes = call <2 x i8> @llvm.fptosi.sat(<2 x float> %scaled)
  %wide = zext <2 x i8> %bytes to <2 x i64>
  %placed = shl <2 x i64> %wide, <i64 0, i64 8>
  %result = call i64 @llvm.vector.reduce.add(<2 x i64> %placed)
  ret i64 %result
}
