// Decides by the CoDel rule which packets of a standing queue to drop.
// packet: 02000000000102000000000288b5e8030000d007000018790000d007000048ee0000282300007863010028230000a8d8010028230000d84d02002823000008c3020028230000383803002823000068ad0300282300009822040028230000c897040028230000f80c050028230000288205002823000058f7050028230000886c060028230000b8e1060028230000e85607002823000018cc0700d0070000484108002823000078b6080028230000
// returns: 129090565

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define TARGET_US 5000
#define INTERVAL_US 100000
#define MAX_PACKETS 48

struct departure {
  __u32 now, sojourn;
};

struct codel {
  __u32 first_above, drop_next, count;
  bool dropping;
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct codel);
} queues SEC(".maps");

static __u32 square_root(__u64 n) {
  __u64 root = 0, bit = 1ULL << 62;
  while (bit > n)
    bit >>= 2;
  for (; bit; bit >>= 2) {
    if (n >= root + bit) {
      n -= root + bit;
      root = (root >> 1) + bit;
    } else {
      root >>= 1;
    }
  }
  return root;
}

static __u32 next_drop(__u32 from, __u32 count) {
  return from + INTERVAL_US * 256 / square_root((__u64)count << 16);
}

static bool should_drop(struct codel *q, const struct departure *d) {
  if (d->sojourn < TARGET_US) {
    q->first_above = 0;
    q->dropping = false;
    return false;
  }
  if (!q->first_above) {
    q->first_above = d->now + INTERVAL_US;
    return false;
  }
  if (!q->dropping) {
    if ((__s32)(d->now - q->first_above) < 0)
      return false;
    q->dropping = true;
    q->count = q->count > 2 && d->now - q->drop_next < 8 * INTERVAL_US
                   ? q->count - 2
                   : 1;
    q->drop_next = next_drop(d->now, q->count);
    return true;
  }
  if ((__s32)(d->now - q->drop_next) < 0)
    return false;
  if (q->count < 65535)
    q->count++;
  q->drop_next = next_drop(q->drop_next, q->count);
  return true;
}

SEC("xdp")
int codel_drops(struct xdp_md *ctx) {
  __u32 zero = 0, drops = 0;
  struct codel *q = bpf_map_lookup_elem(&queues, &zero);
  if (!q)
    return 0;
  for (int i = 0; i < MAX_PACKETS; i++) {
    struct departure d;
    if (bpf_xdp_load_bytes(ctx, ETH_HLEN + i * sizeof(d), &d, sizeof(d)))
      break;
    drops += should_drop(q, &d);
  }
  return (q->drop_next << 8 | drops) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
