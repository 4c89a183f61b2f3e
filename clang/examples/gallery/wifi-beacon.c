// Spots access points that copy a known network name with weaker security.
// packet: 02000000000102000000000288b580000000ffffffffffff0200000000aa0200000000aa000000000000000000006400110400066f6666696365010482848b9603010630180100000fac040200000fac04000fac020100000fac020000
// returns: 398340

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct network {
  char name[32];
  __u32 key_methods;
};

struct sighting {
  __u8 bssid[6], channel;
  __u32 ciphers, key_methods;
};
struct network known[4] = {{"guest", 1 << 2}, {"office", 1 << 1}};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 4096);
} rogues SEC(".maps");

// Reads a counted list of suites as a set, and returns what follows it.
static const __u8 *suites(const __u8 *p, const __u8 *end, __u32 *set) {
  if (end - p < 2)
    return end;
  __u32 count = p[0] | p[1] << 8;
  for (p += 2; count && end - p >= 4; count--, p += 4)
    if (p[1] == 0x0f && p[2] == 0xac && p[3] < 32)
      *set |= 1u << p[3];
  return p;
}

SEC("xdp")
int wifi_beacon(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  const __u8 *frame = data + ETH_HLEN, *end = data_end;
  if (frame + 36 > end || frame[0] != 0x80)
    return 0;
  struct sighting s = {};
  char name[32] = {};
  __builtin_memcpy(s.bssid, frame + 16, sizeof(s.bssid));
  for (const __u8 *e = frame + 36; e + 2 <= end;) {
    const __u8 *body = e + 2, *next = body + e[1];
    if (next > end)
      return 1;
    switch (e[0]) {
    case 0:
      if (e[1] > sizeof(name))
        return 1;
      __builtin_memcpy(name, body, e[1]);
      break;
    case 3:
      if (e[1])
        s.channel = *body;
      break;
    case 48:
      if (e[1] >= 6)
        suites(suites(body + 6, next, &s.ciphers), next, &s.key_methods);
      break;
    }
    e = next;
  }
  for (int i = 0; i < 4; i++)
    if (name[0] && !__builtin_memcmp(known[i].name, name, sizeof(name)) &&
        known[i].key_methods != s.key_methods) {
      bpf_ringbuf_output(&rogues, &s, sizeof(s), 0);
      return s.channel << 16 | (s.ciphers & 255) << 8 | (s.key_methods & 255);
    }
  return 2;
}

char LICENSE[] SEC("license") = "GPL";
