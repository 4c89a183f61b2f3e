// Records an exec and raises an alert for a shell that descends from a server.
// packet: 02000000000102000000000288b564000000010000006e67696e78000000000000000000000078000000640000007068702d66706d0000000000000000008200000078000000656e7600000000000000000000000000830000008200000062617368000000000000000000000000
// returns: 5639

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define MAX_DEPTH 12
#define COUNT(a) (sizeof(a) / sizeof((a)[0]))

struct process {
  __u32 pid, parent;
  char comm[16];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 4096);
  __type(key, __u32);
  __type(value, struct process);
} processes SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} alerts SEC(".maps");

static const char shells[][16] = {"sh", "bash", "dash", "zsh"};
static const char servers[][16] = {"nginx", "httpd", "java", "node"};

static int listed(const char *comm, const char (*names)[16], int count) {
  for (int i = 0; i < count; i++)
    if (!__builtin_strncmp(comm, names[i], 16))
      return 1;
  return 0;
}

struct walk {
  struct __sk_buff *skb;
  __u32 result;
};

static long on_exec(__u32 index, struct walk *w) {
  struct process p;
  if (bpf_skb_load_bytes(w->skb, ETH_HLEN + index * sizeof(p), &p, sizeof(p)))
    return 1;
  bpf_map_update_elem(&processes, &p.pid, &p, BPF_ANY);
  w->result++;
  if (!listed(p.comm, shells, COUNT(shells)))
    return 0;

  __u32 chain[MAX_DEPTH + 1] = {p.pid};
  __u32 pid = p.parent;
  for (int depth = 1; depth <= MAX_DEPTH && pid > 1; depth++) {
    struct process *up = bpf_map_lookup_elem(&processes, &pid);
    if (!up)
      break;
    chain[depth] = pid;
    if (listed(up->comm, servers, COUNT(servers))) {
      bpf_ringbuf_output(&alerts, chain, (depth + 1) * sizeof(chain[0]), 0);
      w->result = w->result * 1009 + pid * 16 + depth;
      break;
    }
    pid = up->parent;
  }
  return 0;
}

SEC("tc")
int shell_ancestry(struct __sk_buff *skb) {
  struct walk w = {skb, 0};
  bpf_loop(skb->len / sizeof(struct process), on_exec, &w, 0);
  return w.result & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
