// Limits requests per window with a circular log of their timestamps.
// packet: 02000000000102000000000288b50000000a000000140000001e00000028000000320000003c00000384000003f700000401000004020000040300000bb8
// returns: 4089057

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define LOG_SIZE 20

struct log {
  __u32 head, count;
  __u32 stamp[LOG_SIZE];
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct log);
} logs SEC(".maps");

__u32 limit = 5;
__u32 window_ms = 1000;

static bool admit(struct log *l, __u32 now) {
  while (l->count && now - l->stamp[l->head] >= window_ms) {
    l->head = l->head + 1 == LOG_SIZE ? 0 : l->head + 1;
    l->count--;
  }
  if (l->count >= limit || l->count == LOG_SIZE)
    return false;
  __u32 tail = l->head + l->count++;
  if (tail >= LOG_SIZE)
    tail -= LOG_SIZE;
  l->stamp[tail] = now;
  return true;
}

SEC("tc")
int sliding_log(struct __sk_buff *skb) {
  __u32 zero = 0;
  struct log *l = bpf_map_lookup_elem(&logs, &zero);
  if (!l || l->head >= LOG_SIZE || l->count > LOG_SIZE)
    return 0;

  __u32 admitted = 0;
  __be32 stamp;
  for (__u32 off = ETH_HLEN;
       !bpf_skb_load_bytes(skb, off, &stamp, sizeof(stamp));
       off += sizeof(stamp))
    admitted = admitted << 1 | admit(l, bpf_ntohl(stamp));
  return (admitted << 10 | l->head << 5 | l->count) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
