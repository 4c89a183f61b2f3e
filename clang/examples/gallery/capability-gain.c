// Writes out the names of the capabilities that a process has just gained.
// packet: 02000000000102000000000288b592100000000000002100000000000000a130200080000000000000000000000000000000000000000000000000000000
// returns: 631566904

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct change {
  __u32 pid, uid;
  __u64 before, after;
};

struct alert {
  __u32 pid;
  char names[124];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} alerts SEC(".maps");

static const char *const names[] = {
    [0] = "chown",      [1] = "dac_override", [5] = "kill",
    [6] = "setgid",     [7] = "setuid",       [12] = "net_admin",
    [13] = "net_raw",   [16] = "sys_module",  [19] = "sys_ptrace",
    [21] = "sys_admin", [38] = "perfmon",     [39] = "bpf",
};

static int append(char *buf, int used, int size, const char *s) {
  while (*s && used < size - 1)
    buf[used++] = *s++;
  buf[used] = 0;
  return used;
}

SEC("tc")
int capability_gain(struct __sk_buff *skb) {
  struct change c;
  if (bpf_skb_load_bytes(skb, ETH_HLEN, &c, sizeof(c)))
    return 0;
  __u64 gained = c.after & ~c.before;
  if (!gained)
    return 1;

  struct alert *a = bpf_ringbuf_reserve(&alerts, sizeof(*a), 0);
  if (!a)
    return 2;
  a->pid = c.pid;
  int used = 0;
  for (unsigned bit = 0; bit < sizeof(names) / sizeof(names[0]); bit++) {
    if (!(gained >> bit & 1) || !names[bit])
      continue;
    if (used)
      used = append(a->names, used, sizeof(a->names), ",");
    used = append(a->names, used, sizeof(a->names), names[bit]);
  }
  if (!used) {
    bpf_ringbuf_discard(a, 0);
    return 3;
  }
  __u32 result = a->pid;
  for (int i = 0; i < used; i++)
    result = result * 31 + a->names[i];
  bpf_ringbuf_submit(a, 0);
  return result & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
