// Picks a database listener from the service name in a TNS connect descriptor.
// packet: 0200000000010200000000020800450000b91234400040063bcfc0000201c6336407a02805f110203040000000015018200000000000009100000100000000000000000000000000000000000000006f0022000000000000284445534352495054494f4e3d28414444524553533d2850524f544f434f4c3d7463702928504f52543d31353231292928434f4e4e4543545f444154413d284349443d2850524f4752414d3d617070292928534552564943455f4e414d453d53616c65732e6578616d706c65292929
// returns: 800

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_DEPTH 8

enum keyword { OTHER, CONNECT_DATA, SERVICE };

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static int lower(int c) { return c >= 'A' && c <= 'Z' ? c + 32 : c; }

static int equals(const char *s, __u32 n, const char *word) {
  __u32 i = 0;
  while (i < n && word[i] && s[i] == word[i])
    i++;
  return i == n && !word[i];
}

SEC("xdp")
int tns_service(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((__u8 *)(tcp + 1) > end || tcp->dest != bpf_htons(1521))
    return 0;
  __u8 *p = (__u8 *)tcp + tcp->doff * 4;
  if (tcp->doff < 5 || p >= end)
    return 0;

  if (end - p < 28 || p[4] != 1)
    return 0;
  int size = be16(p + 24), start = be16(p + 26);
  if (start + size > end - p)
    return 1;
  __u8 open[MAX_DEPTH];
  char word[16];
  __u32 depth = 0, n = 0, hash = 0;
  int naming = 0;
  for (int i = start; i < start + size; i++) {
    int c = lower(p[i]);
    if (c == '(') {
      if (depth == MAX_DEPTH)
        return 1;
      open[depth++] = OTHER;
      naming = 1;
      n = 0;
    } else if (c == ' ') {
      continue;
    } else if (!depth) {
      return 1;
    } else if (c == ')') {
      depth--;
      naming = 0;
    } else if (naming && c == '=') {
      if (equals(word, n, "connect_data"))
        open[depth - 1] = CONNECT_DATA;
      else if (equals(word, n, "service_name") || equals(word, n, "sid"))
        open[depth - 1] = SERVICE;
      naming = 0;
    } else if (naming) {
      if (n < sizeof(word))
        word[n++] = c;
    } else if (depth > 1 && open[depth - 1] == SERVICE &&
               open[depth - 2] == CONNECT_DATA) {
      hash = hash * 33 + c;
    }
  }
  return depth || !hash ? 1 : 2 + hash % 4093;
}

char LICENSE[] SEC("license") = "GPL";
