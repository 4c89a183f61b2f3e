// Flags a destination that is contacted at suspiciously regular intervals.
// packet: 02000000000102000000000288b5c6336407bb010e00881300000dfe0000dce80100f5d30200c8bd0300e5a704004c920500fd7c0600f8670700ad510800ac3b0900f5250a0088100b0065fb0b00
// returns: 60018

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define GAPS 12
#define MAX_TIMES 32

struct report {
  __be32 address;
  __u16 port, count;
  __u32 milliseconds[];
};

struct history {
  __u32 last, contacts;
  __u32 gaps[GAPS];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, __u64);
  __type(value, struct history);
} histories SEC(".maps");

// Returns the mean deviation of the gaps in thousandths of their mean.
static __u32 irregularity(const struct history *h, __u32 *period) {
  __u64 sum = 0, deviation = 0;
  for (int i = 0; i < GAPS; i++)
    sum += h->gaps[i];
  __u32 mean = *period = sum / GAPS;
  for (int i = 0; i < GAPS; i++)
    deviation += h->gaps[i] > mean ? h->gaps[i] - mean : mean - h->gaps[i];
  return sum ? deviation * 1000 / sum : 1000;
}

SEC("xdp")
int beacon_detector(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct report *r = data + ETH_HLEN;
  if ((void *)(r + 1) > data_end)
    return 0;
  int count = r->count;
  if (count > MAX_TIMES || (void *)(r->milliseconds + count) > data_end)
    return 0;

  __u64 key = (__u64)r->address << 16 | r->port;
  struct history h = {}, *old = bpf_map_lookup_elem(&histories, &key);
  if (old)
    h = *old;
  for (int i = 0; i < count; i++) {
    if (h.contacts)
      h.gaps[(h.contacts - 1) % GAPS] = r->milliseconds[i] - h.last;
    h.last = r->milliseconds[i];
    h.contacts++;
  }
  bpf_map_update_elem(&histories, &key, &h, BPF_ANY);
  if (h.contacts <= GAPS)
    return 1;
  __u32 period;
  if (irregularity(&h, &period) > 50 || period < 1000)
    return 2;
  return period & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
