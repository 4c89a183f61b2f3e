// Formats the addresses and size of a packet as a line of text for a log.
// packet: 0200000000010200000000020800450000211234400040113c5cc0000201c63364079c400202000d000068656c6c6f
// returns: 73047779

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} lines SEC(".maps");

static char *put_number(char *out, __u32 value) {
  char digits[10];
  int n = 0;
  do {
    digits[n++] = '0' + value % 10;
    value /= 10;
  } while (value);
  while (n)
    *out++ = digits[--n];
  return out;
}

static char *put_address(char *out, __be32 address) {
  const __u8 *byte = (const __u8 *)&address;
  for (int i = 0; i < 4; i++) {
    if (i)
      *out++ = '.';
    out = put_number(out, byte[i]);
  }
  return out;
}

static char *put_string(char *out, const char *s) {
  while (*s)
    *out++ = *s++;
  return out;
}

SEC("tc")
int flow_log(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *end = (void *)(long)skb->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP))
    return 0;

  // The longest line has 15 + 4 + 15 + 5 + 10 characters.
  char line[64], *p = line;
  p = put_address(p, ip->saddr);
  p = put_string(p, " -> ");
  p = put_address(p, ip->daddr);
  p = put_string(p, " len=");
  p = put_number(p, skb->len);
  bpf_ringbuf_output(&lines, line, p - line, 0);

  __u32 hash = 0;
  for (char *c = line; c < p; c++)
    hash = hash * 31 + *c;
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
