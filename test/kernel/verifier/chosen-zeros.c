// The verifier must meet an unknown element before a zero in its place, or it
// walks every pattern of zeros.
//
// RUN: %bpf-cc -mllvm -bpf-verify=off %s | kernel-run --kernel all --returns 4

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("tc") int list_ciphers(struct __sk_buff *skb) {
  __u16 ciphers[24] = {}, cipher;
  __u16 count = skb->len;
  for (int i = 0; i < 24 && i < count; i++) {
    if (bpf_skb_load_bytes(skb, 2 * i, &cipher, sizeof(cipher)))
      return 0;
    ciphers[i] = (cipher & 0x0f0f) == 0x0a0a ? 0 : cipher;
  }
  return 4 + bpf_skb_store_bytes(skb, 0, ciphers, sizeof(ciphers), 0);
}
