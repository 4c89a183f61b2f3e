// Checks the trailer of unencrypted ESP packets and applies a port filter to what they carry.
// packet: 02000000000102000000000208004500004c1234400040323c10c0000201c63364070000100100000009a0280202001700003c31333e6c696e6b20697320757021010203040506070711a0a1a2a3a4a5a6a7a8a9aaabacadaeaf
// returns: 94722

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct association {
  __u32 icv_length;
  __u32 packets;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, __be32);
  __type(value, struct association);
} associations SEC(".maps");

static const __u8 icv_lengths[] = {12, 16, 24, 32};
static const __u16 open_ports[] = {53, 123, 179, 443, 514};

// Returns the size of the inner packet, or -1 if the trailer does not fit.
static int inner_size(const __u8 *body, __u32 size, __u32 icv) {
  if (size < 2 || icv > size - 2)
    return -1;
  const __u8 *trailer = body + size - icv - 2;
  if (trailer[1] != IPPROTO_TCP && trailer[1] != IPPROTO_UDP)
    return -1;
  int padding = trailer[0];
  if (padding > trailer - body)
    return -1;
  while (padding)
    if (*--trailer != padding--)
      return -1;
  return trailer - body;
}

SEC("xdp")
int esp_null_trailer(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_ESP || ip->ihl < 5)
    return 0;
  __u8 *esp = (__u8 *)ip + ip->ihl * 4;
  __u8 *end = (__u8 *)ip + bpf_ntohs(ip->tot_len);
  if ((void *)end > data_end || end - esp < 8)
    return 1;
  __be32 spi = *(__be32 *)esp;
  __u8 *body = esp + 8;

  int size = -1;
  struct association *known = bpf_map_lookup_elem(&associations, &spi);
  if (known) {
    known->packets++;
    size = inner_size(body, end - body, known->icv_length);
  }
  for (unsigned i = 0; size < 0 && i < sizeof(icv_lengths); i++) {
    size = inner_size(body, end - body, icv_lengths[i]);
    if (size >= 0) {
      struct association guess = {icv_lengths[i], 1};
      bpf_map_update_elem(&associations, &spi, &guess, BPF_ANY);
    }
  }
  if (size < 8)
    return 1;
  __u16 port = body[2] << 8 | body[3];
  for (unsigned i = 0; i < sizeof(open_ports) / sizeof(*open_ports); i++)
    if (open_ports[i] == port)
      return size << 12 | port;
  return 2;
}

char LICENSE[] SEC("license") = "GPL";
