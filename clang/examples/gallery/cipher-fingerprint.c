// Fingerprints a TLS client by its sorted cipher suites, leaving out GREASE values.
// packet: 0200000000010200000000020800450000921234400040063bf6c0000201c6336407a02801bb102030400000004d50182000000000001603010065010000610303000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f20000000000000000000000000000000000000000000000000000000000000000000185a5a130113021303c02bc02fc02cc030cca9cca8009c002f01000000
// returns: 1866199853

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_SUITES 32
#define SESSION_OFFSET 43

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, __u32);
  __type(value, __u64);
} fingerprints SEC(".maps");

// Copies the start of the TCP payload and returns how many bytes that is.
static int load_payload(struct __sk_buff *skb, void *buf, __u32 size) {
  struct iphdr ip;
  struct tcphdr tcp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_TCP)
    return -1;
  __u32 offset = ETH_HLEN + ip.ihl * 4;
  if (bpf_skb_load_bytes(skb, offset, &tcp, sizeof(tcp)))
    return -1;
  offset += tcp.doff * 4;
  if (offset >= skb->len)
    return -1;
  __u32 len = skb->len - offset;
  if (len > size)
    len = size;
  return bpf_skb_load_bytes(skb, offset, buf, len) ? -1 : (int)len;
}

static bool is_grease(__u16 value) {
  return (value & 0x0f0f) == 0x0a0a && value >> 8 == (value & 0xff);
}

SEC("tc")
int cipher_fingerprint(struct __sk_buff *skb) {
  __u8 hello[192];
  int len = load_payload(skb, hello, sizeof(hello));
  if (len <= SESSION_OFFSET || hello[0] != 22 || hello[5] != 1)
    return 0;
  int pos = SESSION_OFFSET + 1 + hello[SESSION_OFFSET];
  if (pos + 2 > len)
    return 1;
  int size = hello[pos] << 8 | hello[pos + 1];
  pos += 2;
  if (size % 2 || pos + size > len)
    return 1;

  __u16 suites[MAX_SUITES];
  int count = 0;
  for (int i = pos; i < pos + size && count < MAX_SUITES; i += 2) {
    __u16 suite = hello[i] << 8 | hello[i + 1];
    if (is_grease(suite))
      continue;
    int j = count++;
    for (; j > 0 && suites[j - 1] > suite; j--)
      suites[j] = suites[j - 1];
    suites[j] = suite;
  }
  __u32 hash = 2166136261u;
  for (int i = 0; i < count; i++)
    hash = (hash ^ suites[i]) * 16777619;
  __u64 one = 1, *seen = bpf_map_lookup_elem(&fingerprints, &hash);
  if (seen)
    __sync_fetch_and_add(seen, 1);
  else
    bpf_map_update_elem(&fingerprints, &hash, &one, BPF_NOEXIST);
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
