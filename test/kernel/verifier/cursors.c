// Positions that differ on each path are forgotten where accesses have bounds
// of their own. Without that, the walks are far longer.
//
// RUN: %bpf-cc -Werror -mllvm -bpf-verify=off %s | kernel-run --returns 1
// RUN: %bpf-cc -Werror %s | kernel-run --returns 1
// RUN: %bpf-cc -Werror -mllvm -bpf-verify=off -mcpu=v2 %s | kernel-run --returns 1
// RUN: %bpf-cc -mllvm -bpf-verify=off -mllvm -opt-disable=bpf-forget-cursors %s > %t.o
// RUN: not bpf-verify %t.o 2>/dev/null | FileCheck %s
// RUN: %bpf-cc -mllvm -bpf-verify=off %s > %t.o
// RUN: bpf-verify %t.o | FileCheck %s --check-prefix=SHORT
// SHORT-COUNT-5: accepted: {{[0-3]?[0-9]{1,4} }}instructions

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "GPL";

unsigned char text[1024] = {0x81, 2, 0, 0, 0x41, 1, 0, 0x82, [100] = '\n', 7};
unsigned char copy[256];

#define FIELD                                                                  \
  do {                                                                         \
    unsigned char kind = text[at++ & 1023];                                    \
    if (kind & 0x80)                                                           \
      break;                                                                   \
    if (kind & 0x40)                                                           \
      at += (text[at & 1023] & 7) + 2;                                         \
    else                                                                       \
      at += kind & 3;                                                          \
  } while (0)

// CHECK: fields: rejected
SEC("tc") int fields(void *ctx) {
  __u32 at = 0;
#pragma nounroll
  for (int i = 0; i < 90; i++)
    FIELD;
  copy[at & 255] = 1;
  return copy[95];
}

// CHECK: unrolled_fields: accepted: {{[0-9]{6} }}
SEC("tc") int unrolled_fields(void *ctx) {
  __u32 at = 0;
#pragma unroll
  for (int i = 0; i < 90; i++)
    FIELD;
  copy[at & 255] = 2;
  return copy[95] == 2;
}

// CHECK: after_search: rejected
SEC("tc") int after_search(void *ctx) {
  for (__u32 i = 0; i < 700; i++)
    if (text[i] == '\n') {
      __u32 sum = 0;
#pragma nounroll
      for (__u32 j = 0; j < 300; j++)
        sum += text[i + j];
      return sum == '\n' + 7;
    }
  return 0;
}

// Here only the verifier's count keeps the index in its array.
SEC("tc") int counted_steps(void *ctx) {
  __u32 at = 0;
#pragma nounroll
  for (int i = 0; i < 8; i++) {
    copy[at] = i;
    at += text[i] ? 3 : 1;
  }
  return copy[6] == 2 && copy[7] == 3;
}

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, long);
} totals SEC(".maps");

// The index tells whether the pointer is set.
SEC("tc") int index_and_pointer(void *ctx) {
  long *total = 0;
  int last = -1;
#pragma nounroll
  for (int i = 0; i < 16; i++)
    if (text[i] & 0x80) {
      __u32 key = 0;
      total = bpf_map_lookup_elem(&totals, &key);
      if (!total)
        return 0;
      last = i;
    }
  if (last < 0)
    return 0;
  *total = text[last & 15];
  return *total == 0x82;
}

// The position bounds another number.
SEC("tc") int compared(struct __sk_buff *skb) {
  __u64 at = 0, other = skb->mark;
#pragma nounroll
  for (int i = 0; i < 6; i++)
    if (text[at & 1023] & 0x40) {
      at += 3;
      copy[200]++;
    } else {
      at += 1;
    }
  return other < at ? text[other] == 0x81 : 0;
}

// The frame has no room for another slot.
SEC("tc") int full_frame(void *ctx) {
  unsigned char frame[512];
  bpf_probe_read_kernel(frame, sizeof(frame), text);
  __u32 at = 0;
#pragma nounroll
  for (int i = 0; i < 6; i++)
    FIELD;
  bpf_probe_read_kernel(copy, sizeof(copy), frame);
  return copy[(at + 89) & 255] == '\n';
}

volatile unsigned long number = 0x365;

// A narrow constant is printed with its sign.
SEC("tc") int negative_mask(void *ctx) {
  unsigned long at = number;
  asm volatile("%0 &= %1" : "+r"(at) : "i"((signed char)-2));
  return text[at % 1000] == 0;
}
