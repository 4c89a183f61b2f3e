// A long walk gets a longer search for a layout, which the model then judges.
//
// RUN: %bpf-cc -mcpu=v3 %s > %t.o
// RUN: %bpf-cc -mcpu=v3 -mllvm -bpf-verify=off %s > %t.first.o
// RUN: kernel-run --returns 3 %t.o
// RUN: bpf-verify --kernel=6.12 --csv %t.first.o %t.o \
// RUN:   | awk -F, 'NR == 2 { first = $NF } END { exit 4 * $NF > 3 * first }'

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#define IS_PAST(p) ((void *)((p) + 1) > end)

SEC("xdp") int checksum(struct xdp_md *ctx) {
  void *end = (void *)(long)ctx->data_end;
  __u16 *frame = (void *)(long)ctx->data, *udp;
  if (IS_PAST(frame + 6))
    return 0;
  if (frame[6] == 8)
    udp = frame + 17;
  else if (frame[6] == 0x0d0c)
    udp = frame + 27;
  else
    return 0;
  if (IS_PAST(udp + 3))
    return 0;
  __u32 sum = udp[2];
  __u16 *word = udp;
  for (int i = 0; i < 1480; i += 2) {
    if (IS_PAST(word))
      break;
    sum += *word++;
  }
  if (!IS_PAST((__u8 *)word))
    sum += *(__u8 *)word;
  sum = (sum >> 16) + (sum & 0xffff);
  udp[3] = (__u16) ~(sum + (sum >> 16)) ?: 0xffff;
  return 3;
}

char LICENSE[] SEC("license") = "GPL";
