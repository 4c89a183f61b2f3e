// A choice between a relocated field and other memory gives the field an access
// of its own, which the loader can resize. Each program returns 3.
//
// RUN: %bpf-cc -O0 %s | kernel-run --returns 3
// RUN: %bpf-cc %s | kernel-run --returns 3

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

// In the kernel each is one byte.
struct iphdr___wide {
  __u32 ttl, protocol;
} __attribute__((preserve_access_index));

__u8 header[32] = {[8] = 3, [9] = 18, [10] = 1, [11] = 1};
__u32 one = 1, others[8];

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, __u32);
} overrides SEC(".maps");

SEC("xdp") int or_map_value(void *ctx) {
  struct iphdr___wide *ip = (void *)header;
  __u32 key = 1, *value = bpf_map_lookup_elem(&overrides, &key);
  return value ? *value : ip->ttl;
}

SEC("xdp") int or_element(void *ctx) {
  struct iphdr___wide *ip = (void *)header;
  return one ? ip->ttl : others[bpf_get_prandom_u32() & 7];
}

SEC("xdp") int or_context(struct xdp_md *ctx) {
  struct iphdr___wide *ip = (void *)header;
  __u32 *p = &ip->ttl, sum = 0;
  for (int i = 0; i < (one & 7); i++) {
    sum += *p;
    p = &ctx->ingress_ifindex;
    bpf_get_prandom_u32();
  }
  return sum;
}

SEC("xdp") int or_field_in_loop(void *ctx) {
  struct iphdr___wide *ip = (void *)header;
  __u32 *p = &ip->ttl, sum = 0;
  for (int i = 0; i < (one & 7); i++) {
    sum += *p;
    p = &ip->protocol;
    bpf_get_prandom_u32();
  }
  return sum;
}

struct {
  __u32 flags, ttl;
} defaults[4];

SEC("xdp") int or_member_of_choice(void *ctx) {
  struct iphdr___wide *ip = (void *)header;
  typeof(*defaults) *chosen = one > 5 ? &defaults[1] : &defaults[one & 3];
  others[0] = chosen->flags;
  return one ? ip->ttl : chosen->ttl;
}

SEC("tc") int or_socket(struct __sk_buff *skb) {
  struct iphdr___wide *ip = (void *)header;
  struct bpf_sock *socket = skb->sk;
  if (!socket)
    return 3;
  __u32 *p = &socket->state;
  if (one == 1) {
    p = &ip->ttl;
    bpf_get_prandom_u32();
  } else if (one == 2) {
    p = &socket->family;
    bpf_ktime_get_ns();
  }
  bpf_get_smp_processor_id();
  return *p;
}
