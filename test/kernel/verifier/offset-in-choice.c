// A read is of a relocated field, or at an offset from what may be the packet
// or a socket. The field's access has no offset, and the packet's keeps its own.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 0x07060504

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct iphdr___local {
  __u32 saddr;
} __attribute__((preserve_access_index));

__u8 header[32];
const volatile __u32 from_words = 1, from_socket = 0;

SEC("tc") int read_word(struct __sk_buff *skb) {
  __u32 *words = (void *)(long)skb->data;
  if (words + 8 > (__u32 *)(long)skb->data_end)
    return 1;
  struct bpf_sock *socket = skb->sk;
  if (from_socket) {
    if (!socket)
      return 2;
    words = (__u32 *)socket;
    bpf_get_prandom_u32();
  }
  __u32 *word = &((struct iphdr___local *)header)->saddr;
  if (from_words) {
    word = words + 1;
    bpf_get_prandom_u32();
  }
  bpf_get_prandom_u32();
  return *word;
}
