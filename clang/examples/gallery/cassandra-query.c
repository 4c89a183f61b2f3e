// Remembers the text and consistency of a CQL query until its answer comes.
// packet: 0200000000010200000000020800450000601234400040063c28c0000201c6336407a0282352102030400000004d501820000000000004000009070000002f0000002853454c454354206e616d652046524f4d2073686f702e7573657273205748455245206964203d203f000600
// returns: 681779519

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define OP_QUERY 7
#define OP_RESULT 8

struct cql {
  __u8 version, flags;
  __be16 stream;
  __u8 opcode;
  __be32 length;
} __attribute__((packed));

struct pending {
  __u64 started;
  __u16 consistency, len;
  char text[124];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, __u32);
  __type(value, struct pending);
} pending SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} finished SEC(".maps");

SEC("tc")
int cassandra_query(struct __sk_buff *skb) {
  struct iphdr ip;
  struct tcphdr tcp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_TCP ||
      bpf_skb_load_bytes(skb, ETH_HLEN + ip.ihl * 4, &tcp, sizeof(tcp)))
    return 0;
  __u32 offset = ETH_HLEN + ip.ihl * 4 + tcp.doff * 4;
  if (offset >= skb->len)
    return 0;

  struct cql h;
  if (bpf_skb_load_bytes(skb, offset, &h, sizeof(h)))
    return 0;
  offset += sizeof(h);
  __u32 key =
      (__u32)(h.version & 0x80 ? tcp.dest : tcp.source) << 16 | h.stream;

  if (h.opcode == OP_RESULT) {
    struct pending *q = bpf_map_lookup_elem(&pending, &key);
    if (!q || q->len > sizeof(q->text))
      return 1;
    bpf_ringbuf_output(&finished, q, offsetof(struct pending, text) + q->len,
                       0);
    bpf_map_delete_elem(&pending, &key);
    return 2;
  }
  __be32 wire_len;
  if (h.opcode != OP_QUERY || bpf_skb_load_bytes(skb, offset, &wire_len, 4))
    return 0;
  __u32 len = bpf_ntohl(wire_len);
  if (len == 0 || len > skb->len)
    return 3;

  struct pending q = {.started = bpf_ktime_get_ns()};
  __be16 consistency;
  q.len = len < sizeof(q.text) ? len : sizeof(q.text);
  if (bpf_skb_load_bytes(skb, offset + 4, q.text, q.len) ||
      bpf_skb_load_bytes(skb, offset + 4 + len, &consistency, 2))
    return 3;
  q.consistency = bpf_ntohs(consistency);
  bpf_map_update_elem(&pending, &key, &q, BPF_ANY);
  return (key ^ q.consistency << 15 ^ q.len << 8 ^ q.text[q.len - 1]) &
         0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
