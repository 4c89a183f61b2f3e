; A mask goes only after a load that has cleared the bits: not after one that
; extends the sign, and not if it is narrower than a packet load.
;
; RUN: echo ABCD > %t.packet
; DEFINE: %{run} = -filetype=obj %s -o - | bpf-run --packet=%t.packet - | FileCheck %s
; RUN: llc -mtriple=bpfel -mcpu=v1 %{run}
; RUN: llc -mtriple=bpfel -mcpu=v3 %{run}
; RUN: llc -mtriple=bpfeb -mcpu=v4 %{run}
; RUN: llc -mtriple=bpfel -mcpu=v3 < %s | FileCheck %s --check-prefix=CODE

@byte = global i8 -2
@word = global i32 -2
@slot = global i64 0

; CHECK: signed_byte returns [[#0xf]]{{$}}
define i32 @signed_byte(ptr %skb) section "tc" {
entry:
  %loaded = load volatile i8, ptr @byte
  %signed = sext i8 %loaded to i64
  store volatile i64 %signed, ptr @slot
  %length = load i32, ptr %skb
  %empty = icmp eq i32 %length, 0
  br i1 %empty, label %drop, label %mask
mask:
  %masked = and i64 %signed, 255
  %shifted = lshr i64 %masked, 4
  %result = trunc i64 %shifted to i32
  ret i32 %result
drop:
  ret i32 0
}

; CHECK: signed_word returns [[#0xfffffff]]{{$}}
define i32 @signed_word(ptr %skb) section "tc" {
entry:
  %loaded = load volatile i32, ptr @word
  %signed = sext i32 %loaded to i64
  store volatile i64 %signed, ptr @slot
  %length = load i32, ptr %skb
  %empty = icmp eq i32 %length, 0
  br i1 %empty, label %drop, label %mask
mask:
  %masked = and i64 %signed, 4294967295
  %shifted = lshr i64 %masked, 4
  %result = trunc i64 %shifted to i32
  ret i32 %result
drop:
  ret i32 0
}

; CHECK: whole_packet_load returns [[#0x4243]]{{$}}
; CODE-LABEL: whole_packet_load:
; CODE-NOT: &=
; CODE: exit
define i32 @whole_packet_load(ptr %skb) section "tc" {
  %slot = alloca i64
  %half = call i64 @llvm.bpf.load.half(ptr %skb, i64 1)
  %masked = and i64 %half, 65535
  store volatile i64 %masked, ptr %slot
  %stored = load volatile i64, ptr %slot
  %result = trunc i64 %stored to i32
  ret i32 %result
}

; CHECK: part_of_packet_load returns [[#0x43]]{{$}}
define i32 @part_of_packet_load(ptr %skb) section "tc" {
  %half = call i64 @llvm.bpf.load.half(ptr %skb, i64 1)
  %masked = and i64 %half, 255
  %result = trunc i64 %masked to i32
  ret i32 %result
}
