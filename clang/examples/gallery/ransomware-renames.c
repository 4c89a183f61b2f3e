// Notices a process that gives many files the same new suffix.
// packet: 02000000000102000000000288b54d000000612e646f630000000000000000000000000000000000000000000000612e646f632e6c6f636b000000000000000000000000000000000000000000004d000000622e786c730000000000000000000000000000000000000000000000622e786c732e6c6f636b000000000000000000000000000000000000000000004d000000632e746d700000000000000000000000000000000000000000000000632e746d700000000000000000000000000000000000000000000000000000004d000000642e6a70670000000000000000000000000000000000000000000000642e6a70672e6c6f636b000000000000000000000000000000000000000000004d000000652e7064660000000000000000000000000000000000000000000000652e7064662e6c6f636b00000000000000000000000000000000000000000000
// returns: 1025

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define THRESHOLD 3

struct rename {
  __u32 pid;
  char from[28], to[32];
};

struct habit {
  __u32 pid;
  char suffix[12];
};

struct alert {
  struct habit habit;
  char example[32];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, struct habit);
  __type(value, __u32);
} habits SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 16384);
} alerts SEC(".maps");

static const char *added_suffix(const char *from, const char *to) {
  while (*from && *from == *to) {
    from++;
    to++;
  }
  return !*from && *to == '.' ? to + 1 : NULL;
}

SEC("tc")
int ransomware_renames(struct __sk_buff *skb) {
  __u32 alerts_sent = 0, most = 0;
  struct rename e;
  for (__u32 at = ETH_HLEN; at + sizeof(e) <= skb->len; at += sizeof(e)) {
    if (bpf_skb_load_bytes(skb, at, &e, sizeof(e)))
      break;
    e.from[sizeof(e.from) - 1] = e.to[sizeof(e.to) - 1] = 0;
    const char *suffix = added_suffix(e.from, e.to);
    if (!suffix || !__builtin_strcmp(suffix, "bak") ||
        !__builtin_strcmp(suffix, "gz"))
      continue;
    struct habit habit = {.pid = e.pid};
    bpf_probe_read_kernel_str(habit.suffix, sizeof(habit.suffix), suffix);
    __u32 *known = bpf_map_lookup_elem(&habits, &habit),
          count = known ? *known + 1 : 1;
    bpf_map_update_elem(&habits, &habit, &count, BPF_ANY);
    if (count > most)
      most = count;
    if (count != THRESHOLD)
      continue;
    struct alert *a = bpf_ringbuf_reserve(&alerts, sizeof(*a), 0);
    if (!a)
      continue;
    a->habit = habit;
    __builtin_memcpy(a->example, e.to, sizeof(a->example));
    bpf_ringbuf_submit(a, 0);
    alerts_sent++;
  }
  return (most << 8 | alerts_sent) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
