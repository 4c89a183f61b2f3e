// An old verifier gets through this loop only if it forgets the bounds of each
// length, and 5.10 has no callbacks to help it.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u8 hello[2048];
char name[64];
__u16 version, protocol;

#define BYTE(at) hello[(at) & 2047]
#define WORD(at) (BYTE(at) << 8 | BYTE((at) + 1))

SEC("raw_tp") int extensions(void *ctx) {
  unsigned at = 44 + hello[43], name_at = 0, name_size = 0, end = at + WORD(at);
  for (int i = 0; i < 64; i++) {
    if (at + 4 > end)
      break;
    __u16 type = WORD(at), length = WORD(at + 2);
    at += 4;
    if (type == 0)
      name_size = WORD(at + 3), name_at = at + 5;
    else if (type == 16)
      protocol = BYTE(at + 3);
    else if (type == 43)
      version = WORD(at + 1);
    at += length;
  }
  if (name_at)
    for (unsigned i = 0; i < 63 && i < name_size; i++)
      name[i] = BYTE(name_at + i);
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
