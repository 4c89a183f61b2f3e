; A mask that changes nothing stays where the verifier needs it for a bound.
;
; RUN: llc -mtriple=bpf -mcpu=v2 < %s | FileCheck %s --check-prefixes=CHECK,OLD
; RUN: llc -mtriple=bpf -mcpu=v3 < %s | FileCheck %s --check-prefixes=CHECK,OLD
; RUN: llc -mtriple=bpf -mcpu=v4 < %s | FileCheck %s --check-prefixes=CHECK,NEW
; RUN: llc -mtriple=bpf -mcpu=v2 -bpf-min-kernel=5.10 < %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,NEW

; Before Linux 5.10 it knows nothing after XOR.
; CHECK-LABEL: after_xor:
; CHECK: ^= 85
; OLD: &= 255
; NEW-NOT: &= 255
define i8 @after_xor(ptr %table, i1 %flip) {
entry:
  %plain = load i8, ptr %table
  br i1 %flip, label %flipping, label %join
flipping:
  %flipped = xor i8 %plain, 85
  br label %join
join:
  %byte = phi i8 [ %plain, %entry ], [ %flipped, %flipping ]
  %index = zext i8 %byte to i64
  %address = getelementptr i8, ptr %table, i64 %index
  %result = load i8, ptr %address
  ret i8 %result
}

; No kernel knows the width of a legacy load from the packet.
; CHECK-LABEL: after_packet_load:
; CHECK: &= 255
define i8 @after_packet_load(ptr %skb, ptr %table) {
  %byte = call i64 @llvm.bpf.load.byte(ptr %skb, i64 9)
  %index = and i64 %byte, 255
  %address = getelementptr i8, ptr %table, i64 %index
  %result = load i8, ptr %address
  ret i8 %result
}
