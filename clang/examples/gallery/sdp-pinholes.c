// Opens a pinhole for each media stream that a session description announces.
// packet: 0200000000010200000000020800450000921234400040113bebc0000201c63364079c402693007e0000763d300d0a6f3d2d2031203120494e20495034203139322e302e322e310d0a733d63616c6c0d0a633d494e20495034203139322e302e322e34340d0a743d3020300d0a6d3d617564696f203439313730205254502f41565020300d0a6d3d766964656f203531333732205254502f4156502039390d0a
// returns: 1608674

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_TEXT 400
#define LIFETIME_NS 60000000000ULL

struct pinhole {
  __u32 address, port;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, struct pinhole);
  __type(value, __u64);
} pinholes SEC(".maps");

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

static __u32 decimal(const char *text, int len, int *pos) {
  __u32 value = 0;
  for (int digits = 0;
       digits < 5 && *pos < len && text[*pos] >= '0' && text[*pos] <= '9';
       digits++)
    value = value * 10 + (text[(*pos)++] - '0');
  return value;
}

SEC("xdp")
int sdp_pinholes(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  const char *text = udp_payload(data, data_end, 9875);
  if (!text)
    return 0;
  int len = (const char *)data_end - text;
  if (len > MAX_TEXT)
    len = MAX_TEXT;

  __u32 address = 0, opened = 0, ports = 0;
  __u64 expires = bpf_ktime_get_ns() + LIFETIME_NS;
  for (int pos = 0; pos < len; pos++) {
    if (len - pos > 9 && !__builtin_memcmp(text + pos, "c=IN IP4 ", 9)) {
      pos += 9;
      for (int i = 0; i < 4; i++) {
        __u32 octet = decimal(text, len, &pos);
        if (octet > 255 || (i < 3 && (pos >= len || text[pos++] != '.')))
          return 1;
        address = address << 8 | octet;
      }
    } else if (len - pos > 2 && text[pos] == 'm' && text[pos + 1] == '=') {
      while (pos < len && text[pos] != ' ')
        pos++;
      pos++;
      struct pinhole hole = {address, decimal(text, len, &pos)};
      if (address && hole.port >= 1024 && hole.port <= 65535 &&
          !bpf_map_update_elem(&pinholes, &hole, &expires, BPF_ANY)) {
        opened++;
        ports += hole.port;
      }
    }
    while (pos < len && text[pos] != '\n')
      pos++;
  }
  return (ports << 4 | opened) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
