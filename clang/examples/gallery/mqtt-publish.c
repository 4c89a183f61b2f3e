// Reports the topic and payload size of an MQTT PUBLISH to a ring buffer.
// packet: 02000000000102000000000208004500004a1234400040063c3ec0000201c63364079c40075b000003e8000007d0501810000000000032200018686f6d652f6b69746368656e2f74656d7065726174757265001132312e35
// returns: 1477247584
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct event {
  __u32 payload_len;
  __u16 topic_len;
  __u8 qos, levels;
  char topic[128];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} events SEC(".maps");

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
int mqtt_publish(struct __sk_buff *skb) {
  int off = payload_offset(skb);
  __u8 head[7];
  if (off < 0 || bpf_skb_load_bytes(skb, off, head, sizeof(head)) ||
      head[0] >> 4 != 3)
    return 0;

  __u32 remaining = 0;
  int i = 1;
  do {
    if (i > 4)
      return 1;
    remaining |= (head[i] & 0x7f) << 7 * (i - 1);
  } while (head[i++] & 0x80);
  __u16 topic_len = head[i] << 8 | head[i + 1];

  struct event *e = bpf_ringbuf_reserve(&events, sizeof(*e), 0);
  if (!e)
    return 2;
  if (topic_len > sizeof(e->topic) ||
      bpf_skb_load_bytes(skb, off + i + 2, e->topic, topic_len)) {
    bpf_ringbuf_discard(e, 0);
    return 3;
  }
  e->qos = head[0] >> 1 & 3;
  e->topic_len = topic_len;
  e->payload_len = remaining - topic_len - (e->qos ? 4 : 2);
  e->levels = 1;
  __u32 hash = e->payload_len;
  for (int j = 0; j < topic_len; j++) {
    e->levels += e->topic[j] == '/';
    hash = hash * 31 + e->topic[j];
  }
  hash += e->levels;
  bpf_ringbuf_submit(e, 0);
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
