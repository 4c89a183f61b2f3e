// Classifies task migrations by how far they move in the processor topology.
// packet: 02000000000102000000000288b50500000000010000050000000104000006000000020300000500000004000000050000000005000006000000030000000500000005010000
// returns: 33816834

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define CPUS 8
#define TRAIL 4
enum reach { SAME_CORE, SAME_NODE, REMOTE, REACHES };

struct migration {
  __u32 pid;
  __u8 from, to;
};

struct place {
  __u8 core, node;
};

struct task {
  __u32 moves;
  __u8 nodes[TRAIL];
};
const volatile struct place topology[CPUS] = {{0, 0}, {0, 0}, {1, 0}, {1, 0},
                                              {2, 1}, {2, 1}, {3, 1}, {3, 1}};
__u32 matrix[CPUS][CPUS];

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 8192);
  __type(key, __u32);
  __type(value, struct task);
} tasks SEC(".maps");

static enum reach reach_of(__u8 a, __u8 b) {
  if (topology[a].node != topology[b].node)
    return REMOTE;
  return topology[a].core == topology[b].core ? SAME_CORE : SAME_NODE;
}

static bool bounces(__u32 pid, __u8 node) {
  struct task fresh = {};
  bpf_map_update_elem(&tasks, &pid, &fresh, BPF_NOEXIST);
  struct task *t = bpf_map_lookup_elem(&tasks, &pid);
  if (!t)
    return false;
  bool back = t->moves >= 2 && t->nodes[(t->moves - 2) % TRAIL] == node;
  t->nodes[t->moves++ % TRAIL] = node;
  return back;
}

SEC("xdp")
int cpu_migrations(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u32 bounced = 0, totals[REACHES] = {};
  for (struct migration *m = data + ETH_HLEN; (void *)(m + 1) <= data_end;
       m++) {
    if (m->from >= CPUS || m->to >= CPUS || m->from == m->to)
      continue;
    matrix[m->from][m->to]++;
    if (reach_of(m->from, m->to) == REMOTE)
      bounced += bounces(m->pid, topology[m->to].node);
  }
  for (int a = 0; a < CPUS; a++)
    for (int b = 0; b < CPUS; b++)
      totals[reach_of(a, b)] += matrix[a][b];
  return (bounced << 24 | totals[REMOTE] << 16 | totals[SAME_NODE] << 8 |
          totals[SAME_CORE]) &
         0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
