// Keeps the best PTP grandmaster heard in the announce messages of each domain.
// packet: 02000000000102000000000288f70b02004002000008000000000000000000000000001122fffe3344550001002a0501000000000000000000000025008006214e5d80001122fffe334455000120
// returns: 33967709

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define DOMAINS 8
#define ANNOUNCE 0x0b

struct announce {
  __u8 type, version;
  __be16 length;
  __u8 domain, reserved[15];
  __u8 port[10];
  __be16 sequence;
  __u8 control, interval;
  __u8 origin[10];
  __be16 utc_offset;
  __u8 unused, priority1, clock_class, accuracy;
  __be16 variance;
  __u8 priority2, identity[8];
  __be16 steps;
  __u8 time_source;
} __attribute__((packed));

struct master {
  __u64 heard;
  __u16 variance, steps;
  __u8 priority1, clock_class, accuracy, priority2;
  __u8 identity[8];
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, DOMAINS);
  __type(key, __u32);
  __type(value, struct master);
} masters SEC(".maps");

static int compare(const struct master *a, const struct master *b) {
  if (a->priority1 != b->priority1)
    return a->priority1 - b->priority1;
  if (a->clock_class != b->clock_class)
    return a->clock_class - b->clock_class;
  if (a->accuracy != b->accuracy)
    return a->accuracy - b->accuracy;
  if (a->variance != b->variance)
    return a->variance - b->variance;
  if (a->priority2 != b->priority2)
    return a->priority2 - b->priority2;
  int order = __builtin_memcmp(a->identity, b->identity, sizeof(a->identity));
  return order ? order : a->steps - b->steps;
}

SEC("xdp")
int ptp_best_master(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct announce *a = (void *)(eth + 1);
  if ((void *)(a + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_1588) ||
      (a->type & 15) != ANNOUNCE || (a->version & 15) != 2)
    return 0;
  __u32 domain = a->domain;
  struct master *best = bpf_map_lookup_elem(&masters, &domain);
  if (!best || bpf_ntohs(a->steps) >= 255)
    return 1;

  struct master offer = {.heard = bpf_ktime_get_ns(),
                         .variance = bpf_ntohs(a->variance),
                         .steps = bpf_ntohs(a->steps),
                         .priority1 = a->priority1,
                         .clock_class = a->clock_class,
                         .accuracy = a->accuracy,
                         .priority2 = a->priority2};
  __builtin_memcpy(offer.identity, a->identity, sizeof(offer.identity));
  bool silent = !best->heard || offer.heard - best->heard > 6000000000ULL;
  if (!silent && compare(&offer, best) > 0)
    return 2;
  *best = offer;
  return domain << 24 | best->clock_class << 16 | best->variance;
}

char LICENSE[] SEC("license") = "GPL";
