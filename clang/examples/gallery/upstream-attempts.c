// Charges each upstream in a proxy log line with the status and time of its own attempt.
// packet: 0200000000010200000000020800450000831234400040113bfac0000201c6336407a0281414006f00007572693d2f70617920616464723d2231302e302e302e313a38302c2031302e302e302e323a38302c2031302e302e302e373a383022207374617475733d223530322c203530342c20323030222074696d653d22302e3030332c20312e3530302c20302e30343222
// returns: 15033
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define ATTEMPTS 6

struct slice {
  __u16 start, size;
};

struct upstream {
  char address[24];
};

struct score {
  __u64 milliseconds, failures;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 256);
  __type(key, struct upstream);
  __type(value, struct score);
} scores SEC(".maps");

static int is_digit(int c) { return c >= '0' && c <= '9'; }

static int starts(const char *s, const char *prefix) {
  while (*prefix)
    if (*s++ != *prefix++)
      return 0;
  return 1;
}

static int length(const char *s) {
  const char *p = s;
  while (*p)
    p++;
  return p - s;
}

static int split(const char *line, const char *key, struct slice *items) {
  int i = 0, n = 0;
  while (line[i] && !starts(line + i, key))
    i++;
  if (!line[i])
    return 0;
  for (i += length(key); n < ATTEMPTS; i++) {
    while (line[i] == ' ')
      i++;
    items[n].start = i;
    while (line[i] && line[i] != ',' && line[i] != '"')
      i++;
    items[n].size = i - items[n].start;
    n++;
    if (line[i] != ',')
      break;
  }
  return n;
}

static __u32 digits(const char *line, struct slice s) {
  __u32 value = 0;
  for (int i = s.start; i < s.start + s.size; i++)
    if (is_digit(line[i]))
      value = value * 10 + line[i] - '0';
  return value;
}

SEC("tc")
int upstream_attempts(struct __sk_buff *skb) {
  struct iphdr ip;
  struct udphdr udp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_UDP || ip.ihl < 5)
    return 0;
  __u32 off = ETH_HLEN + ip.ihl * 4;
  if (bpf_skb_load_bytes(skb, off, &udp, sizeof(udp)) ||
      udp.dest != bpf_htons(5140))
    return 0;
  off += sizeof(udp);
  char line[192];
  if (skb->len <= off)
    return 0;
  __u32 len = skb->len - off;
  if (len > sizeof(line) - 1)
    len = sizeof(line) - 1;
  if (bpf_skb_load_bytes(skb, off, line, len))
    return 0;
  line[len] = 0;
  struct slice addresses[ATTEMPTS], statuses[ATTEMPTS], times[ATTEMPTS];
  int n = split(line, "addr=\"", addresses);
  if (!n || split(line, "status=\"", statuses) != n ||
      split(line, "time=\"", times) != n)
    return 1;
  __u32 wasted = 0;
  for (int i = 0; i < n; i++) {
    struct upstream key = {};
    if (addresses[i].size > sizeof(key.address))
      continue;
    for (int j = 0; j < addresses[i].size; j++)
      key.address[j] = line[addresses[i].start + j];
    struct score s = {digits(line, times[i]), digits(line, statuses[i]) >= 500};
    if (s.failures)
      wasted += s.milliseconds;
    struct score *old = bpf_map_lookup_elem(&scores, &key);
    if (old) {
      s.milliseconds += old->milliseconds;
      s.failures += old->failures;
    }
    bpf_map_update_elem(&scores, &key, &s, BPF_ANY);
  }
  return wasted % 1000000 * 10 + n;
}

char LICENSE[] SEC("license") = "GPL";
