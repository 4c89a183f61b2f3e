// Copies a 4-byte or 16-byte address to the end of a 16-byte key.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 26
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  __u8 key[16] = {}, *addr;
  unsigned long len;
  if (data + 14 > end)
    return 0;
  if (data[12] == 12) {
    if (data + 34 > end)
      return 0;
    key[10] = key[11] = 0xff;
    addr = data + 26, len = 4;
  } else {
    if (data + 54 > end)
      return 0;
    addr = data + 22, len = 16;
  }
  __builtin_memcpy(key + sizeof key - len, addr, len);
  return key[12] + key[3];
}

char LICENSE[] SEC("license") = "GPL";
