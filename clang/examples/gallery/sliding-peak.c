// Tracks the highest delivery rate of the last moments with a monotonic queue.
// packet: 02000000000102000000000288b500000000f40100000a000000840300001e000000bc0200003c0000008a020000640000002c0100007d000000900100008c0000005e010000aa000000c8000000
// returns: 1638595

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define CAPACITY 32

struct sample {
  __u32 time, rate;
};

struct deque {
  __u32 head, length;
  struct sample items[CAPACITY];
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct deque);
} filters SEC(".maps");

__u32 horizon = 100;

static struct sample *item(struct deque *q, __u32 i) {
  return &q->items[(q->head + i) % CAPACITY];
}

static void drop_front(struct deque *q) {
  q->head++;
  q->length--;
}

static __u32 observe(struct deque *q, struct sample s) {
  if (q->length > CAPACITY)
    q->length = 0;
  while (q->length && item(q, q->length - 1)->rate <= s.rate)
    q->length--;
  while (q->length && s.time - item(q, 0)->time > horizon)
    drop_front(q);
  if (q->length == CAPACITY)
    drop_front(q);
  *item(q, q->length++) = s;
  return item(q, 0)->rate;
}

SEC("tc")
int sliding_peak(struct __sk_buff *skb) {
  __u32 key = 0, peak = 0, falls = 0;
  struct deque *q = bpf_map_lookup_elem(&filters, &key);
  if (!q)
    return 0;
  for (__u32 at = ETH_HLEN; at + sizeof(struct sample) <= skb->len;
       at += sizeof(struct sample)) {
    struct sample s;
    if (bpf_skb_load_bytes(skb, at, &s, sizeof(s)))
      break;
    __u32 now = observe(q, s);
    falls += now < peak;
    peak = now;
  }
  return (peak << 12 | q->length << 6 | falls) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
