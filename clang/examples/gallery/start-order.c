// Orders services so that each starts after those it needs, or reports a cycle.
// packet: 02000000000102000000000288b507000400450000001200040008000400000000000000000000000000000000000000000000000000000000000000
// returns: 1376018741
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define MAX_SERVICES 16

struct plan {
  __u16 count;
  __u16 needs[MAX_SERVICES];
};

struct schedule {
  __u32 count;
  __u8 order[MAX_SERVICES], stage[MAX_SERVICES];
};

struct {
  __uint(type, BPF_MAP_TYPE_QUEUE);
  __uint(max_entries, 16);
  __type(value, struct schedule);
} schedules SEC(".maps");

SEC("tc")
int start_order(struct __sk_buff *skb) {
  struct plan plan;
  if (bpf_skb_load_bytes(skb, ETH_HLEN, &plan, sizeof(plan)) ||
      plan.count > MAX_SERVICES)
    return 0;
  struct schedule s = {};
  __u32 started = 0, waiting = (1u << plan.count) - 1;
  int stage = 0;
  while (waiting) {
    __u32 ready = 0;
    for (__u32 left = waiting; left; left &= left - 1) {
      int id = __builtin_ctz(left);
      if (plan.needs[id] & ~started)
        continue;
      ready |= 1u << id;
      s.order[s.count++] = id;
      s.stage[id] = stage;
    }
    if (!ready)
      return 1;
    started |= ready;
    waiting &= ~ready;
    stage++;
  }
  bpf_map_push_elem(&schedules, &s, BPF_EXIST);
  __u32 digest = stage;
  for (__u32 i = 0; i < s.count; i++)
    digest = digest * 16 + s.order[i];
  return digest & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
