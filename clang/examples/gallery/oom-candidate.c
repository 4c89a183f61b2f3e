// Updates a table of tasks' memory and names the one to kill first under pressure.
// packet: 02000000000102000000000288b59a0100000000000020cb000064000000706f7374677265730000000000000000d103000018fcffffa0bb0d000000000073736864000000000000000000000000de0500002c01000028a00000282300006368726f6d65000000000000000000004006000000000000bc02000000000000636174000000000000000000000000004006000000000000000000000000000063617400000000000000000000000000
// returns: 384514

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define TOTAL_PAGES 1000000
#define NEVER -1000

struct task {
  __u32 pid;
  __s32 adjustment;
  __u32 resident, swapped;
  char comm[16];
};

struct choice {
  __s64 points;
  __u32 pid, considered;
  char comm[16];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, __u32);
  __type(value, struct task);
} tasks SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 12);
} victims SEC(".maps");

static long consider(void *map, __u32 *pid, struct task *t, struct choice *c) {
  if (t->adjustment <= NEVER)
    return 0;
  __s64 points = (__s64)t->resident + t->swapped +
                 (__s64)t->adjustment * (TOTAL_PAGES / 1000);
  if (!c->considered++ || points > c->points) {
    c->points = points;
    c->pid = *pid;
    __builtin_memcpy(c->comm, t->comm, sizeof(c->comm));
  }
  return 0;
}

SEC("tc")
int oom_candidate(struct __sk_buff *skb) {
  for (__u32 offset = ETH_HLEN;
       offset + sizeof(struct task) <= skb->len && offset < 1024;
       offset += sizeof(struct task)) {
    struct task t;
    if (bpf_skb_load_bytes(skb, offset, &t, sizeof(t)))
      return 0;
    if (t.resident)
      bpf_map_update_elem(&tasks, &t.pid, &t, BPF_ANY);
    else
      bpf_map_delete_elem(&tasks, &t.pid);
  }
  struct choice choice = {};
  bpf_for_each_map_elem(&tasks, consider, &choice, 0);
  if (!choice.considered)
    return 1;
  bpf_ringbuf_output(&victims, &choice, sizeof(choice), 0);
  return (choice.pid << 8 | choice.considered) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
