// Old verifiers know no half of a number that was stored as a whole, so a
// function stores its caller's two fields apart.
//
// RUN: %bpf-cc -mllvm -bpf-verify=off %s | kernel-run

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct header {
  __u32 offset, protocol;
};

char protocols[32];

static __noinline int parse(struct __sk_buff *skb, struct header *header) {
  header->offset = 14;
  header->protocol = 8;
  if (skb->vlan_present) {
    bpf_skb_pull_data(skb, 18);
    header->offset = 18;
  }
  return skb->priority;
}

SEC("tc") int note(struct __sk_buff *skb) {
  struct header header;
  if (!parse(skb, &header))
    protocols[header.offset] = header.protocol;
  return 0;
}
