// Arguments that the kernel takes, though their types look wrong.
//
// RUN: %silent 2>&1 | count 0
// RUN: kernel-run --from 6.12 --libbpf current %t.o

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

SEC("cgroup/setsockopt") int socket_option(struct bpf_sockopt *ctx) {
  char *value = ctx->optval;
  return value + 4 > (char *)ctx->optval_end ||
         bpf_strncmp(value, 4, "bbr") != 0;
}

struct bpf_dynptr___local {
  __u64 opaque[2];
};
extern int bpf_dynptr_from_skb(struct __sk_buff *, __u64,
                               struct bpf_dynptr___local *) __ksym;

SEC("tc") int flavoured(struct __sk_buff *skb) {
  struct bpf_dynptr___local packet;
  __u8 byte = 0;
  bpf_dynptr_from_skb(skb, 0, &packet);
  bpf_dynptr_read(&byte, 1, (void *)&packet, 3, 0);
  return byte;
}

struct sk_buff {
  int unused;
};

__weak int hash(struct sk_buff *skb) {
  return bpf_get_hash_recalc((void *)skb);
}

SEC("tc") int kernel_name(void *skb) { return hash(skb) & 1; }

struct prefix {
  __u32 length;
  __u8 address[16];
};

struct {
  __uint(type, BPF_MAP_TYPE_LPM_TRIE);
  __uint(max_entries, 1);
  __uint(map_flags, BPF_F_NO_PREALLOC);
  __type(key, struct prefix);
  __type(value, int);
} routes SEC(".maps");

SEC("tc") int short_prefix(struct __sk_buff *skb) {
  struct prefix key;
  key.length = 8;
  key.address[0] = skb->mark;
  return !!bpf_map_lookup_elem(&routes, &key);
}

char LICENSE[] SEC("license") = "GPL";
