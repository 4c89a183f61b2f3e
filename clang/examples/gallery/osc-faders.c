// Applies the integer arguments of Open Sound Control messages to mixer faders.
// packet: 0200000000010200000000020800450000701234400040113c0dc0000201c63364079c402329005c00002362756e646c65000000000000000000000000182f66616465722f33000000002c736900766f78000000005a000000142f66616465722f31320000002c690000000001900000000c2f70696e670000002c000000
// returns: 55554
// flags: -mllvm -bpf-runtime-checks
// from: 6.12

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define FADERS 16
__u8 faders[FADERS];

// Returns the number of payload bytes copied, or 0.
static __u32 read_datagram(struct __sk_buff *skb, void *to, __u32 room) {
  struct iphdr ip;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) < 0 ||
      ip.protocol != IPPROTO_UDP)
    return 0;
  __u32 at = ETH_HLEN + 4 * ip.ihl + sizeof(struct udphdr);
  if (skb->len <= at)
    return 0;
  __u32 n = skb->len - at;
  if (n > room)
    n = room;
  return bpf_skb_load_bytes(skb, at, to, n) < 0 ? 0 : n;
}

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

// Returns the offset after a padded string, or -1.
static int skip_string(const __u8 *m, int at, int len) {
  while (at < len && m[at])
    at++;
  at = (at + 4) & ~3;
  return at <= len ? at : -1;
}

static bool handle(const __u8 *m, int len) {
  int types = skip_string(m, 0, len);
  if (types < 8 || __builtin_memcmp(m, "/fader/", 7))
    return false;
  __u32 fader = 0;
  for (const __u8 *c = m + 7; *c >= '0' && *c <= '9'; c++)
    fader = fader * 10 + *c - '0';
  int at = skip_string(m, types, len);
  if (at < 0 || m[types] != ',' || fader >= FADERS)
    return false;
  for (const __u8 *t = m + types + 1; *t && at >= 0 && at + 4 <= len; t++) {
    if (*t == 'i') {
      __s32 level = be32(m + at);
      faders[fader] = level < 0 ? 0 : level > 127 ? 127 : level;
      return true;
    }
    if (*t == 's')
      at = skip_string(m, at, len);
    else if (*t == 'f')
      at += 4;
    else
      break;
  }
  return false;
}

SEC("tc")
int osc_faders(struct __sk_buff *skb) {
  __u8 buf[160];
  int len = read_datagram(skb, buf, sizeof(buf)), applied = 0, sum = 0;
  if (len >= 16 && !__builtin_memcmp(buf, "#bundle", 8)) {
    for (int at = 16; at + 4 <= len;) {
      __u32 size = be32(buf + at);
      at += 4;
      if (size > len - at)
        return 1;
      applied += handle(buf + at, size);
      at += size;
    }
  } else
    applied = handle(buf, len);
  for (int i = 0; i < FADERS; i++)
    sum += faders[i];
  return sum << 8 | applied;
}

char LICENSE[] SEC("license") = "GPL";
