// Routes a share of the users named in a query string to the canary pool, unless a header forces the choice.
// packet: 02000000000102000000000208004500007c1234400040063c0cc0000201c6336407a0280050000003e8000007d05018200000000000474554202f636172743f6c616e673d646526757365723d343832313326706167653d3220485454502f312e310d0a486f73743a2073686f702e6578616d706c650d0a582d43616e6172793a206175746f0d0a0d0a
// returns: 12

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct rollout {
  __u32 permille;
  __u64 requests[2];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct rollout);
} rollouts SEC(".maps");

static int starts_with(const char *p, const char *end, const char *prefix) {
  while (*prefix)
    if (p == end || *p++ != *prefix++)
      return 0;
  return 1;
}

static const char *find(const char *p, const char *end, char c) {
  while (p < end && *p != c)
    p++;
  return p;
}

static __u32 hash_bytes(const void *data, __u32 size) {
  const __u8 *bytes = data;
  __u32 hash = 2166136261u;
  for (__u32 i = 0; i < size; i++)
    hash = (hash ^ bytes[i]) * 16777619;
  return hash;
}

static void *tcp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return NULL;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > end || tcp->doff < 5 ||
      (tcp->dest != bpf_htons(port) && tcp->source != bpf_htons(port)))
    return NULL;
  void *payload = (void *)tcp + tcp->doff * 4;
  return payload <= end ? payload : NULL;
}

SEC("xdp")
int canary_split(struct xdp_md *ctx) {
  const char *end = (void *)(long)ctx->data_end,
             *p = tcp_payload((void *)(long)ctx->data,
                              (void *)(long)ctx->data_end, 80);
  if (!p)
    return 0;
  const char *target = find(p, end, ' ');
  if (target == end)
    return 0;
  const char *stop = find(++target, end, ' ');
  if (stop == end)
    return 0;
  __u32 zero = 0, bucket = 1000;
  struct rollout *rollout = bpf_map_lookup_elem(&rollouts, &zero);
  if (!rollout)
    return 0;
  for (p = find(target, stop, '?'); p < stop;) {
    const char *next = find(++p, stop, '&');
    if (starts_with(p, next, "user="))
      bucket = hash_bytes(p + 5, next - p - 5) % 1000;
    p = next;
  }
  int canary = bucket < (rollout->permille ? rollout->permille : 50);
  for (p = find(stop, end, '\n'); p < end; p = find(p, end, '\n')) {
    p++;
    if (starts_with(p, end, "\r\n"))
      break;
    if (!starts_with(p, end, "X-Canary:"))
      continue;
    p += 9;
    while (p < end && *p == ' ')
      p++;
    if (starts_with(p, end, "always"))
      canary = 1;
    else if (starts_with(p, end, "never"))
      canary = 0;
  }
  rollout->requests[canary]++;
  return bucket * 10 + canary + 1;
}

char LICENSE[] SEC("license") = "GPL";
