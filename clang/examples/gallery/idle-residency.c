// Judges whether each processor slept too deeply or too lightly for how long it idled.
// packet: 02000000000102000000000288b564000000000003006e00000001000000960000000000ffff840300000100ffffe803000000000200140500000000ffff7805000001000100960500000100ffff
// returns: 299537

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define CPUS 32
#define STATES 4

struct event {
  __u32 time;
  __u16 cpu;
  __s16 state;
};

struct tally {
  __u64 time;
  __u32 entries, too_deep, too_light;
};

struct cpu {
  __u32 since;
  __s32 state;
  bool asleep;
  struct tally tallies[STATES];
};
const volatile __u32 worthwhile[STATES] = {0, 20, 200, 800};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, CPUS);
  __type(key, __u32);
  __type(value, struct cpu);
} cpus SEC(".maps");

static void wake(struct cpu *c, __u32 now) {
  if (!c->asleep || c->state < 0 || c->state >= STATES)
    return;
  __u32 slept = now - c->since;
  int ideal = STATES - 1;
  struct tally *t = &c->tallies[c->state];
  while (ideal > 0 && slept < worthwhile[ideal])
    ideal--;
  t->time += slept;
  t->entries++;
  t->too_deep += c->state > ideal;
  t->too_light += c->state < ideal;
  c->asleep = false;
}

static long add_up(void *map, __u32 *key, struct cpu *c, struct tally *sum) {
  for (int s = 0; s < STATES; s++) {
    sum->time += c->tallies[s].time;
    sum->too_deep += c->tallies[s].too_deep;
    sum->too_light += c->tallies[s].too_light;
  }
  return 0;
}

SEC("xdp")
int idle_residency(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  for (struct event *e = data + ETH_HLEN; (void *)(e + 1) <= data_end; e++) {
    __u32 id = e->cpu;
    struct cpu *c = bpf_map_lookup_elem(&cpus, &id);
    if (!c)
      continue;
    if (e->state < 0)
      wake(c, e->time);
    else {
      c->since = e->time;
      c->state = e->state;
      c->asleep = true;
    }
  }
  struct tally sum = {};
  bpf_for_each_map_elem(&cpus, add_up, &sum, 0);
  return (sum.time << 8 | sum.too_deep << 4 | sum.too_light) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
