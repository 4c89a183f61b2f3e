// Expects the data connection that an FTP PORT command announces.
// packet: 0200000000010200000000020800450000401234400040063c48c0000201c63364079c400015000003e8000007d05018100000000000504f5254203139322c302c322c312c3139372c3134330d0a
// returns: 1073792912

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct endpoint {
  __be32 address;
  __be16 port;
  __u16 unused;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 256);
  __type(key, struct endpoint);
  __type(value, __u64);
} expected SEC(".maps");

static int payload_offset(struct __sk_buff *skb) {
  struct iphdr ip;
  struct tcphdr tcp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_TCP)
    return -1;
  int off = ETH_HLEN + ip.ihl * 4;
  if (bpf_skb_load_bytes(skb, off, &tcp, sizeof(tcp)))
    return -1;
  return off + tcp.doff * 4;
}

SEC("tc")
int ftp_port(struct __sk_buff *skb) {
  int off = payload_offset(skb);
  char line[40] = {};
  int len = skb->len - off;
  if (off < 0 || len < 6 || len >= sizeof(line) ||
      bpf_skb_load_bytes(skb, off, line, len))
    return 0;
  if (__builtin_strncmp(line, "PORT ", 5))
    return 0;

  __u8 field[6];
  const char *p = line + 5;
  for (int i = 0; i < 6; i++) {
    int value = 0;
    if (*p < '0' || *p > '9')
      return 1;
    while (*p >= '0' && *p <= '9') {
      value = value * 10 + *p++ - '0';
      if (value > 255)
        return 1;
    }
    field[i] = value;
    if (*p++ != (i < 5 ? ',' : '\r'))
      return 1;
  }

  struct endpoint e = {};
  __builtin_memcpy(&e.address, field, 4);
  __builtin_memcpy(&e.port, field + 4, 2);
  __u64 now = bpf_ktime_get_ns();
  if (bpf_map_update_elem(&expected, &e, &now, BPF_ANY))
    return 2;
  return (bpf_ntohl(e.address) + bpf_ntohs(e.port)) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
