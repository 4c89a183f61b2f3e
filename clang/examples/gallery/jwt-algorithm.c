// Refuses bearer tokens whose header names an algorithm that the service does not use.
// packet: 0200000000010200000000020800450000911234400040063bf7c0000201c6336407a028005010203040000000015018200000000000474554202f20485454502f312e310d0a417574686f72697a6174696f6e3a204265617265722065794a30655841694f694a4b563151694c4341695957786e496a6f67496b56544d6a55324969776961326c6b496a6f69617a456966512e6533302e63326c6e0d0a0d0a
// returns: 808

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

static int starts(const __u8 *p, const __u8 *end, const char *word) {
  for (; *word; p++, word++)
    if (p >= end || *p != *word)
      return 0;
  return 1;
}

static int equals(const char *s, __u32 n, const char *word) {
  __u32 i = 0;
  while (i < n && word[i] && s[i] == word[i])
    i++;
  return i == n && !word[i];
}

static int sextet(int c) {
  if (c >= 'A' && c <= 'Z')
    return c - 'A';
  if (c >= 'a' && c <= 'z')
    return c - 'a' + 26;
  if (c >= '0' && c <= '9')
    return c - '0' + 52;
  return c == '-' ? 62 : c == '_' ? 63 : -1;
}

SEC("xdp")
int jwt_algorithm(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((__u8 *)(tcp + 1) > end || tcp->dest != bpf_htons(80))
    return 0;
  __u8 *p = (__u8 *)tcp + tcp->doff * 4;
  if (tcp->doff < 5 || p >= end)
    return 0;

  while (p < end && !starts(p, end, "\nAuthorization: Bearer "))
    p++;
  if (p == end)
    return 0;
  char json[96];
  __u32 size = 0, held = 0, bits = 0;
  for (p += 23; p < end && *p != '.'; p++) {
    int value = sextet(*p);
    if (value < 0 || size == sizeof(json))
      return 1;
    held = held << 6 | value;
    bits += 6;
    if (bits >= 8) {
      bits -= 8;
      json[size++] = held >> bits;
    }
  }
  static const char accepted[][6] = {"RS256", "PS256", "ES256", "EdDSA"};
  int wanted = 0, algorithm = 0;
  for (__u32 i = 0; i < size; i++) {
    if (json[i] != '"')
      continue;
    __u32 start = ++i;
    for (; i < size && json[i] != '"'; i++)
      if (json[i] == '\\')
        return 1;
    if (wanted) {
      if (algorithm)
        return 1;
      for (int k = 0; k < 4; k++)
        if (equals(json + start, i - start, accepted[k]))
          algorithm = k + 1;
      if (!algorithm)
        return 1;
    }
    wanted = equals(json + start, i - start, "alg");
  }
  return algorithm ? algorithm << 8 | size : 1;
}

char LICENSE[] SEC("license") = "GPL";
