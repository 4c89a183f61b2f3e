// Stores the interface counters that the samples of an sFlow datagram carry.
// packet: 0200000000010200000000020800450000e81234400040113b95c0000201c63364079c4018c700d400000000000500000001c000020100000000000000580001e24000000002000000010000002000000000000000000000000000000000000000000000000000000000000000000000000200000080000000040000000700000002000000020000000c00000000000000000000000000000001000000580000000700000006000000003b9aca000000000100000003000000000540a8400000000100000002000000030000000400000005000000000000000005e69f2f000000010000000200000003000000040000000600000000
// returns: 187123578

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define COUNTER_SAMPLE 2
#define GENERIC_COUNTERS 1
#define MAX_SAMPLES 16
#define MAX_RECORDS 8

struct port {
  __u32 agent, index;
};

struct counters {
  __u64 in, out;
  __u32 errors, up;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 4096);
  __type(key, struct port);
  __type(value, struct counters);
} ports SEC(".maps");

// Words beyond the end of the packet read as zero.
static __u32 word(struct __sk_buff *skb, __u32 offset) {
  __be32 value;
  return bpf_skb_load_bytes(skb, offset, &value, 4) ? 0 : bpf_ntohl(value);
}

static __u64 long_word(struct __sk_buff *skb, __u32 offset) {
  return (__u64)word(skb, offset) << 32 | word(skb, offset + 4);
}

static __u32 read_sample(struct __sk_buff *skb, __u32 agent, __u32 pos,
                         __u32 end) {
  __u32 records = word(skb, pos + 8), digest = 0;
  pos += 12;
  for (__u32 i = 0; i < records && i < MAX_RECORDS && pos + 8 <= end; i++) {
    __u32 format = word(skb, pos), size = word(skb, pos + 4);
    pos += 8;
    if (size > end - pos)
      break;
    if (format == GENERIC_COUNTERS && size >= 88) {
      struct port port = {agent, word(skb, pos)};
      struct counters c = {long_word(skb, pos + 24), long_word(skb, pos + 56),
                           word(skb, pos + 48) + word(skb, pos + 80),
                           word(skb, pos + 20) >> 1 & 1};
      bpf_map_update_elem(&ports, &port, &c, BPF_ANY);
      digest += c.in + c.out + c.errors;
    }
    pos += size;
  }
  return digest;
}

SEC("tc")
int sflow_counters(struct __sk_buff *skb) {
  struct iphdr ip;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_UDP)
    return 0;
  __u32 pos = ETH_HLEN + ip.ihl * 4 + sizeof(struct udphdr);
  if (word(skb, pos) != 5 || word(skb, pos + 4) != 1)
    return 0;
  __u32 agent = word(skb, pos + 8), samples = word(skb, pos + 24), digest = 0;
  pos += 28;
  for (__u32 i = 0; i < samples && i < MAX_SAMPLES; i++) {
    __u32 format = word(skb, pos), size = word(skb, pos + 4);
    pos += 8;
    if (pos > skb->len || size > skb->len - pos)
      return 1;
    if (format == COUNTER_SAMPLE)
      digest += read_sample(skb, agent, pos, pos + size);
    pos += size;
  }
  return digest & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
