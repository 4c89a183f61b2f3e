// Charges time to nested interrupt handlers, leaving out what interrupted them.
// packet: 02000000000102000000000288b564000000000109008200000000011e008700000001010900aa00000000001e00c8000000000009000401000001000900
// returns: 47369

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define CPUS 16
#define MAX_NESTING 4
#define VECTORS 64

struct event {
  __u32 time;
  __u8 cpu, entering;
  __u16 vector;
};

struct frame {
  __u32 vector, start, stolen;
};

struct cpu {
  __u32 depth;
  struct frame stack[MAX_NESTING];
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, CPUS);
  __type(key, __u32);
  __type(value, struct cpu);
} cpus SEC(".maps");

__u64 spent[VECTORS], mismatches;

static void handle(struct cpu *c, const struct event *e) {
  if (c->depth > MAX_NESTING)
    c->depth = 0;
  if (e->entering) {
    if (c->depth < MAX_NESTING)
      c->stack[c->depth++] = (struct frame){e->vector, e->time, 0};
    return;
  }
  if (!c->depth || c->stack[c->depth - 1].vector != e->vector) {
    mismatches++;
    c->depth = 0;
    return;
  }
  struct frame *f = &c->stack[--c->depth];
  __u32 elapsed = e->time - f->start;
  spent[e->vector] += elapsed - f->stolen;
  if (c->depth)
    c->stack[c->depth - 1].stolen += elapsed;
}

SEC("tc")
int irq_time(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  for (struct event *e = data + ETH_HLEN; (void *)(e + 1) <= data_end; e++) {
    __u32 id = e->cpu;
    struct cpu *c = bpf_map_lookup_elem(&cpus, &id);
    if (c && e->vector < VECTORS)
      handle(c, e);
  }
  int busiest = 0;
  for (int v = 1; v < VECTORS; v++)
    if (spent[v] > spent[busiest])
      busiest = v;
  return (spent[busiest] << 8 | busiest) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
