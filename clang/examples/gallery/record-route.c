// Adds this router to the Record Route option of an IPv4 header.
// packet: 02000000000102000000000208004900002d1234400040111e40c0000201c633640701070f080a00000100000000000000009c4000070009000078
// returns: 143842

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

__u8 router_address[4] = {203, 0, 113, 9};

static __u16 header_checksum(const struct iphdr *ip) {
  const __u16 *words = (const __u16 *)ip;
  __u32 sum = 0;
  for (int i = 0; i < ip->ihl * 2; i++)
    sum += words[i];
  sum = (sum >> 16) + (sum & 0xffff);
  return ~(sum + (sum >> 16));
}

SEC("xdp")
int record_route(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP))
    return 0;
  int header_len = ip->ihl * 4;
  if (header_len < sizeof(*ip) || (void *)ip + header_len > end)
    return 1;

  __u8 *header = (__u8 *)ip;
  int recorded = 0;
  for (int i = sizeof(*ip); i < header_len && header[i] != IPOPT_END;) {
    if (header[i] == IPOPT_NOOP) {
      i++;
      continue;
    }
    if (i + 2 > header_len)
      return 2;
    int len = header[i + 1];
    if (len < 2 || i + len > header_len)
      return 2;
    if (header[i] == IPOPT_RR && len >= 3) {
      int pointer = header[i + 2];
      if (pointer >= 4 && pointer + 3 <= len) {
        __builtin_memcpy(&header[i + pointer - 1], router_address, 4);
        header[i + 2] += 4;
        recorded = pointer / 4;
      }
    }
    i += len;
  }
  ip->check = 0;
  ip->check = header_checksum(ip);
  return recorded << 16 | ip->check;
}

char LICENSE[] SEC("license") = "GPL";
