// Tells whether the version in a client's greeting is older than the one required.
// packet: 02000000000102000000000208004500003e1234400040113c3fc0000201c63364079c401ce8002a000048454c4c4f2073796e632d6167656e742f322e31342e332d726331206c696e75780a
// returns: 42807

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define PARTS 3

struct version {
  __u16 part[PARTS];
  __u16 prerelease;
};

const volatile struct version required = {{2, 14, 3}, 0};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 256);
  __type(key, struct version);
  __type(value, __u64);
} seen SEC(".maps");

static void *udp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->ihl < 5 || ip->protocol != IPPROTO_UDP)
    return NULL;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > end || udp->dest != bpf_htons(port))
    return NULL;
  return udp + 1;
}

static bool parse_version(const char *s, int len, struct version *v) {
  int part = 0, digits = 0;
  for (int i = 0; i < len; i++) {
    char c = s[i];
    if (c >= '0' && c <= '9') {
      if (++digits > 4)
        return false;
      v->part[part] = v->part[part] * 10 + (c - '0');
    } else if (c == '.') {
      if (!digits || ++part == PARTS)
        return false;
      digits = 0;
    } else {
      v->prerelease = c == '-';
      break;
    }
  }
  return digits > 0;
}

static bool outdated(const struct version *v) {
  for (int i = 0; i < PARTS; i++)
    if (v->part[i] != required.part[i])
      return v->part[i] < required.part[i];
  return v->prerelease && !required.prerelease;
}

SEC("xdp")
int client_version(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  char *text = udp_payload(data, data_end, 7400);
  if (!text)
    return 0;
  int len = (char *)data_end - text;
  if (len < 8 || __builtin_memcmp(text, "HELLO ", 6))
    return 0;
  if (len > 80)
    len = 80;
  int slash = 6;
  while (slash < len && text[slash] != '/')
    slash++;
  struct version v = {};
  if (slash == len || !parse_version(text + slash + 1, len - slash - 1, &v))
    return 1;
  __u64 *old = bpf_map_lookup_elem(&seen, &v);
  __u64 count = old ? *old + 1 : 1;
  bpf_map_update_elem(&seen, &v, &count, BPF_ANY);
  return (v.part[0] * 10000 + v.part[1] * 100 + v.part[2]) * 2 + outdated(&v);
}

char LICENSE[] SEC("license") = "GPL";
