// Reads the client ID and topic names of a Kafka metadata request.
// packet: 02000000000102000000000208004500005d1234400040063c2bc0000201c63364079c402384000003e8000007d050181000000000000000003000030001000000630008696e676573742d340000000300066f72646572730006636c69636b73000961756469742e6c6f67
// returns: 377859039

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

// After a short read, every read gives zero and `failed` stays set.
struct reader {
  const __u8 *buffer;
  __u32 size, pos;
  bool failed;
};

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

static const __u8 *take(struct reader *r, __u32 n) {
  if (r->failed || n > r->size - r->pos) {
    r->failed = true;
    return NULL;
  }
  r->pos += n;
  return r->buffer + r->pos - n;
}

static __u16 read16(struct reader *r) {
  const __u8 *p = take(r, 2);
  return p ? p[0] << 8 | p[1] : 0;
}

static __u32 read32(struct reader *r) {
  __u32 high = read16(r);
  return high << 16 | read16(r);
}

static __u32 hash_string(struct reader *r) {
  __u32 len = read16(r), hash = 0;
  const __u8 *s = take(r, len);
  for (__u32 i = 0; s && i < len; i++)
    hash = hash * 31 + s[i];
  return hash;
}

SEC("xdp")
int kafka_metadata(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *end = (void *)(long)ctx->data_end;
  void *payload = tcp_payload(data, end);
  if (!payload)
    return 0;

  struct reader r = {payload, end - payload};
  read32(&r);
  if (read16(&r) != 3 || read16(&r) > 8)
    return 1;
  __u32 digest = read32(&r);
  digest += hash_string(&r);
  for (__u32 topics = read32(&r); topics && !r.failed; topics--)
    digest = digest * 17 + hash_string(&r);
  return r.failed ? 2 : digest & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
