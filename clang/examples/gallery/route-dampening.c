// Suppresses routes that flap, with a penalty that halves as time passes.
// packet: 02000000000102000000000288b500000000010a00000100000014000000010a00000000000028000000010a0000010000003c000000020a0000010000005a000000010a00000100000064000000010a000000000000c4090000010a000000000000
// returns: 124417

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define HALF_LIFE 900
#define SUPPRESS 2000
#define REUSE 750
#define CEILING 12000

struct update {
  __u32 time, prefix;
  __u8 withdrawn;
};

struct history {
  struct bpf_spin_lock lock;
  __u32 penalty, updated, suppressed;
};

// Two to the power of minus i/8, in 1024ths.
static const __u16 decay[8] = {1024, 939, 861, 790, 724, 664, 609, 558};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 8192);
  __type(key, __u32);
  __type(value, struct history);
} histories SEC(".maps");

static __u32 decayed(__u32 penalty, __u32 elapsed) {
  __u32 halvings = elapsed / HALF_LIFE;
  if (halvings >= 32)
    return 0;
  return (__u64)(penalty >> halvings) *
         decay[elapsed % HALF_LIFE * 8 / HALF_LIFE] / 1024;
}

SEC("tc")
int route_dampening(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  __u32 held = 0, penalty = 0;
  for (struct update *u = data + ETH_HLEN; (void *)(u + 1) <= data_end; u++) {
    __u32 prefix = u->prefix;
    if (u->withdrawn) {
      struct history fresh = {.updated = u->time};
      bpf_map_update_elem(&histories, &prefix, &fresh, BPF_NOEXIST);
    }
    struct history *h = bpf_map_lookup_elem(&histories, &prefix);
    if (!h)
      continue;
    bpf_spin_lock(&h->lock);
    penalty =
        decayed(h->penalty, u->time - h->updated) + (u->withdrawn ? 1000 : 0);
    if (penalty > CEILING)
      penalty = CEILING;
    if (penalty >= SUPPRESS)
      h->suppressed = 1;
    else if (penalty < REUSE)
      h->suppressed = 0;
    h->penalty = penalty;
    h->updated = u->time;
    held += h->suppressed && !u->withdrawn;
    bpf_spin_unlock(&h->lock);
  }
  return penalty << 8 | held;
}

char LICENSE[] SEC("license") = "GPL";
