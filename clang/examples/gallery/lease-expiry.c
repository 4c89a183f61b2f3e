// Renews the leases in a heartbeat, then sweeps the map for expired ones.
// packet: 02000000000102000000000288b5000003e8000000010000038400000002000005dc00000003000003e70000000400000fa00000000200000708
// returns: 320764554
// from: 6.12

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct renewal {
  __be32 client, until;
};

struct sweep {
  __u32 now, expired, soonest;
  __u32 by_minutes_left[10];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 256);
  __type(key, __u32);
  __type(value, __u32);
} leases SEC(".maps");

static long check_lease(void *map, __u32 *client, __u32 *until,
                        struct sweep *s) {
  if (*until <= s->now) {
    s->expired += *client;
    bpf_map_delete_elem(&leases, client);
    return 0;
  }
  __u32 minutes = (*until - s->now) / 60;
  s->by_minutes_left[minutes < 9 ? minutes : 9]++;
  if (*until < s->soonest)
    s->soonest = *until;
  return 0;
}

SEC("xdp")
int lease_expiry(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *end = (void *)(long)ctx->data_end;
  __be32 *now = data + ETH_HLEN;
  if ((void *)(now + 1) > end)
    return 0;

  struct renewal *r = (void *)(now + 1);
  for (int n = (end - (void *)r) / sizeof(*r); n > 0; n--, r++) {
    __u32 client = bpf_ntohl(r->client), until = bpf_ntohl(r->until);
    bpf_map_update_elem(&leases, &client, &until, BPF_ANY);
  }

  struct sweep s = {.now = bpf_ntohl(*now), .soonest = ~0u};
  bpf_for_each_map_elem(&leases, check_lease, &s, 0);
  __u32 digest = s.expired * 10000 + s.soonest;
  for (int i = 0; i < 10; i++)
    digest = digest * 3 + s.by_minutes_left[i];
  return digest & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
