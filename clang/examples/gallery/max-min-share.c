// Divides a link among tenants by weighted max-min fairness.
// packet: 02000000000102000000000288b50000000064000000010000008403000002000000fa00000003000000d007000005000000280000000100000064000000
// returns: 189475
// flags: -mllvm -bpf-runtime-checks
// from: 6.12

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define TENANTS 8

struct demand {
  __u32 tenant, rate;
};
__u32 link_rate = 1500;
__u8 weights[TENANTS] = {1, 2, 1, 1, 1, 4, 1, 1};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, TENANTS);
  __type(key, __u32);
  __type(value, __u64);
} limits SEC(".maps");

static int fill(const __u64 *wanted, __u64 *given) {
  __u64 left = link_rate;
  int rounds = 0;
  while (left) {
    __u32 weight = 0;
    for (int t = 0; t < TENANTS; t++)
      if (given[t] < wanted[t])
        weight += weights[t];
    if (!weight || left < weight)
      break;
    __u64 unit = left / weight;
    for (int t = 0; t < TENANTS; t++) {
      __u64 more = unit * weights[t];
      if (more > wanted[t] - given[t])
        more = wanted[t] - given[t];
      given[t] += more;
      left -= more;
    }
    rounds++;
  }
  return rounds;
}

SEC("xdp")
int max_min_share(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u64 wanted[TENANTS] = {}, given[TENANTS] = {}, largest = 0;
  for (struct demand *d = data + ETH_HLEN; (void *)(d + 1) <= data_end; d++)
    if (d->tenant < TENANTS)
      wanted[d->tenant] += d->rate;
  int rounds = fill(wanted, given);
  __u32 capped = 0;
  for (__u32 t = 0; t < TENANTS; t++) {
    __u32 key = t;
    bpf_map_update_elem(&limits, &key, &given[t], BPF_ANY);
    capped += given[t] < wanted[t];
    if (given[t] > largest)
      largest = given[t];
  }
  return (largest << 8 | capped << 4 | rounds) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
