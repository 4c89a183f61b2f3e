// Works out from the SACK option how many bytes a receiver is still missing.
// packet: 0200000000010200000000020800450000501234400040063c38c0000201c6336407a0280050102030400000004df0102000000000000101080a00000064000000c80101051a0000232800002710000005dc00000bb80000113000001770
// returns: 93171

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define OPTION_END 0
#define OPTION_NOP 1
#define OPTION_SACK 5

struct block {
  __be32 left, right;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, __be32);
  __type(value, __u32);
} missing_bytes SEC(".maps");

SEC("tc")
int tcp_sack_holes(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  struct iphdr *ip = data + ETH_HLEN;
  if (skb->protocol != bpf_htons(ETH_P_IP) || (void *)(ip + 1) > data_end ||
      ip->protocol != IPPROTO_TCP)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > data_end || !tcp->ack)
    return 0;
  __u8 *option = (__u8 *)(tcp + 1);
  __u8 *end = (__u8 *)tcp + tcp->doff * 4;
  if ((void *)end > data_end)
    return 0;

  __u32 ack = bpf_ntohl(tcp->ack_seq), highest = 0, received = 0, blocks = 0;
  while (option < end && *option != OPTION_END) {
    if (*option == OPTION_NOP) {
      option++;
      continue;
    }
    if (option + 2 > end || option[1] < 2 || option + option[1] > end)
      return 1;
    if (*option == OPTION_SACK) {
      blocks = (option[1] - 2) / sizeof(struct block);
      for (__u32 i = 0; i < blocks; i++) {
        struct block b;
        __builtin_memcpy(&b, option + 2 + i * sizeof(b), sizeof(b));
        __u32 left = bpf_ntohl(b.left) - ack, right = bpf_ntohl(b.right) - ack;
        if ((__s32)left < 0 || right <= left)
          continue;
        received += right - left;
        if (right > highest)
          highest = right;
      }
    }
    option += option[1];
  }
  if (highest <= received)
    return 2;
  __u32 missing = highest - received;
  __be32 peer = ip->saddr;
  bpf_map_update_elem(&missing_bytes, &peer, &missing, BPF_ANY);
  return (missing << 4 | blocks) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
