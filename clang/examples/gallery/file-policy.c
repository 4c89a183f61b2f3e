// Decides on an open by the longest directory rule that covers its path.
// packet: 02000000000102000000000288b5020000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
// returns: 131349

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define MAX_RULES 16

enum { MAY_READ = 1, MAY_WRITE = 2 };

struct rule {
  char prefix[40];
  __u32 len, allow;
};

struct rule rules[MAX_RULES] = {
    {"/etc", 4, MAY_READ},
    {"/etc/ssh", 8, 0},
    {"/etc/ss", 7, MAY_READ | MAY_WRITE},
    {"/home", 5, MAY_READ | MAY_WRITE},
};
char opened[128] = "/etc/ssh/sshd_config";

struct denial {
  __u32 wanted, rule;
  char path[128];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} denials SEC(".maps");

static int covers(const struct rule *r, const char *path) {
  __u32 len = r->len;
  if (len == 0 || len > sizeof(r->prefix))
    return 0;
  for (__u32 i = 0; i < len; i++)
    if (!path[i] || path[i] != r->prefix[i])
      return 0;
  return path[len] == '/' || path[len] == 0;
}

SEC("tc")
int file_policy(struct __sk_buff *skb) {
  struct denial d = {};
  if (bpf_skb_load_bytes(skb, ETH_HLEN, &d.wanted, sizeof(d.wanted)))
    return 0;
  long size = bpf_probe_read_kernel_str(d.path, sizeof(d.path), opened);
  if (size <= 0)
    return 0;

  int best = -1;
  for (int i = 0; i < MAX_RULES; i++)
    if (covers(&rules[i], d.path) &&
        (best < 0 || rules[i].len > rules[best].len))
      best = i;
  if (best < 0 || !(d.wanted & ~rules[best].allow))
    return 1;
  d.rule = best;
  bpf_ringbuf_output(&denials, &d, offsetof(struct denial, path) + size, 0);
  return (d.wanted << 16 | d.rule << 8 | size) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
