// Limits how many sessions each home network may create, by the IMSI in GTPv2-C.
// packet: 02000000000102000000000208004500004f1234400040113c2ec0000201c6336407a028084b003b00004820002e000000000000010052000100060100080062021132547698f04700090008696e7465726e65740300010005ff000000
// returns: 6707462

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_SESSIONS 1000

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 256);
  __type(key, __u32);
  __type(value, __u32);
} sessions SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static int unpack_digits(const __u8 *p, int size, __u8 *digits, int room) {
  int n = 0;
  for (int i = 0; i < 2 * size; i++) {
    int digit = i % 2 ? p[i / 2] >> 4 : p[i / 2] & 15;
    if (digit == 15)
      break;
    if (digit > 9 || n == room)
      return -1;
    digits[n++] = digit;
  }
  return n;
}

SEC("xdp")
int gtpc_roaming(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return 0;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((__u8 *)(udp + 1) > end || udp->dest != bpf_htons(2123))
    return 0;
  __u8 *p = (__u8 *)(udp + 1);

  if (end - p < 12 || p[0] >> 5 != 2 || !(p[0] & 8) || p[1] != 32)
    return 0;
  __u8 imsi[15];
  int digits = 0, radio = 0;
  for (p += 12; end - p >= 4; p += 4 + be16(p + 1)) {
    int size = be16(p + 1);
    if (size > end - p - 4)
      return 1;
    if (p[0] == 1)
      digits = unpack_digits(p + 4, size, imsi, sizeof(imsi));
    else if (p[0] == 82 && size)
      radio = p[4];
  }
  if (digits < 6)
    return 1;
  // North American networks have codes of three digits.
  __u32 network = 0, one = 1;
  for (int i = 0; i < (imsi[0] == 3 ? 6 : 5); i++)
    network = network * 10 + imsi[i];
  __u32 *count = bpf_map_lookup_elem(&sessions, &network);
  if (!count)
    bpf_map_update_elem(&sessions, &network, &one, BPF_NOEXIST);
  else if (__sync_fetch_and_add(count, 1) >= MAX_SESSIONS)
    return 1;
  return network << 8 | radio;
}

char LICENSE[] SEC("license") = "GPL";
