// Pushes a provider's outer VLAN tag chosen by the customer's VLAN range.
// packet: 0200000000010200000000028100a0d70800450000291234400040113c54c0000201c63364079c400fa000150000637573746f6d65722064617461
// returns: 4170730

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define SERVICES 8

struct tag {
  __be16 control, protocol;
};

struct service {
  __u16 first, last, outer;
  __u8 priority[8];
};

struct service services[SERVICES] = {
    {1, 99, 1001, {0, 0, 0, 0, 1, 1, 1, 1}},
    {200, 299, 1002, {0, 0, 1, 1, 3, 5, 5, 5}}};

struct counter {
  __u64 packets, bytes;
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, SERVICES);
  __type(key, __u32);
  __type(value, struct counter);
} counters SEC(".maps");

SEC("xdp")
int service_tag(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct tag *inner = (void *)(eth + 1);
  if ((void *)(inner + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_8021Q))
    return 0;
  __u16 control = bpf_ntohs(inner->control), vlan = control & 0xfff;
  __u32 index;
  for (index = 0; index < SERVICES; index++)
    if (services[index].outer && vlan >= services[index].first &&
        vlan <= services[index].last)
      break;
  if (index == SERVICES)
    return 1;
  struct service *s = &services[index];

  if (bpf_xdp_adjust_head(ctx, -(int)sizeof(struct tag)))
    return 2;
  data = (void *)(long)ctx->data;
  data_end = (void *)(long)ctx->data_end;
  eth = data;
  struct tag *outer = (void *)(eth + 1);
  if ((void *)(outer + 1) > data_end)
    return 2;
  __builtin_memmove(eth, data + sizeof(struct tag), 2 * ETH_ALEN);
  eth->h_proto = bpf_htons(ETH_P_8021AD);
  outer->control = bpf_htons(s->priority[control >> 13] << 13 | s->outer);

  struct counter *c = bpf_map_lookup_elem(&counters, &index);
  if (c) {
    c->packets++;
    c->bytes += data_end - data;
  }
  return (data_end - data) << 16 | bpf_ntohs(outer->control);
}

char LICENSE[] SEC("license") = "GPL";
