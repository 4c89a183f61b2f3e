// Follows a chunked HTTP body across packets, with its state in a map.
// packet: 0200000000010200000000020800450000611234400040063c27c0000201c63364079c400050000003e8000007d05018100000000000350d0a68656c6c6f0d0a31413b783d310d0a6162636465666768696a6b6c6d6e6f707172737475767778797a0d0a31300d0a7061727469616c
// returns: 1240131707

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_helpers.h>

enum phase { SIZE, EXTENSION, BODY, BODY_END, DONE };

struct decoder {
  __u32 phase, remaining, hash, chunks;
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct decoder);
} decoders SEC(".maps");

static void *tcp_payload(void *data, void *end) {
  struct iphdr *ip = data + ETH_HLEN;
  if ((void *)(ip + 1) > end || ip->version != 4 || ip->protocol != IPPROTO_TCP)
    return NULL;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > end)
    return NULL;
  void *payload = (void *)tcp + tcp->doff * 4;
  return payload <= end ? payload : NULL;
}

static void feed(struct decoder *d, __u8 c) {
  switch (d->phase) {
  case SIZE:
    if (c >= '0' && c <= '9')
      d->remaining = d->remaining * 16 + c - '0';
    else if ((c | 32) >= 'a' && (c | 32) <= 'f')
      d->remaining = d->remaining * 16 + (c | 32) - 'a' + 10;
    else
      d->phase = EXTENSION;
    break;
  case EXTENSION:
    if (c == '\n')
      d->phase = d->remaining ? BODY : DONE;
    break;
  case BODY:
    d->hash = d->hash * 31 + c;
    if (--d->remaining == 0)
      d->phase = BODY_END;
    break;
  case BODY_END:
    if (c == '\n') {
      d->chunks++;
      d->phase = SIZE;
    }
    break;
  }
}

SEC("xdp")
int http_chunked(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u32 zero = 0;
  struct decoder *d = bpf_map_lookup_elem(&decoders, &zero);
  __u8 *p = tcp_payload(data, end);
  if (!d || !p)
    return 0;
  while (p < end && d->phase != DONE)
    feed(d, *p++);
  return (d->hash + d->chunks * 1000 + d->remaining) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
