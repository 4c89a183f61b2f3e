// Counts TLS clients by the first application protocol that they offer.
// packet: 0200000000010200000000020800450000841234400040063c04c0000201c6336407a02801bb102030400000004d50182000000000001603010057010000530303000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f086162636465666768000613011302c02f0100001c000a00060004001d00170010000e000c02683208687474702f312e31
// returns: 157746

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define EXTENSION_ALPN 16

struct protocol {
  char name[16];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 64);
  __type(key, struct protocol);
  __type(value, __u64);
} clients SEC(".maps");

struct reader {
  const __u8 *pos, *end;
  bool failed;
};

static __u32 read_number(struct reader *r, int bytes) {
  if (r->end - r->pos < bytes) {
    r->failed = true;
    return 0;
  }
  __u32 value = 0;
  while (bytes--)
    value = value << 8 | *r->pos++;
  return value;
}

static void skip(struct reader *r, __u32 bytes) {
  if (r->end - r->pos < bytes)
    r->failed = true;
  else
    r->pos += bytes;
}

static void *tcp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  if ((void *)(eth + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP))
    return NULL;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || ip->ihl < 5 || ip->protocol != IPPROTO_TCP)
    return NULL;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > end || tcp->doff < 5 || tcp->dest != bpf_htons(port))
    return NULL;
  void *payload = (void *)tcp + tcp->doff * 4;
  return payload < end ? payload : NULL;
}

SEC("xdp")
int tls_alpn(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct reader r = {tcp_payload(data, data_end, 443), data_end};
  if (!r.pos || read_number(&r, 1) != 22)
    return 0;
  skip(&r, 4);
  if (read_number(&r, 1) != 1)
    return 0;
  skip(&r, 3 + 2 + 32);
  skip(&r, read_number(&r, 1)); // session
  skip(&r, read_number(&r, 2)); // cipher suites
  skip(&r, read_number(&r, 1)); // compression
  skip(&r, 2);
  while (!r.failed) {
    __u32 type = read_number(&r, 2);
    __u32 size = read_number(&r, 2);
    if (type != EXTENSION_ALPN) {
      skip(&r, size);
      continue;
    }
    skip(&r, 2);
    struct protocol key = {};
    __u32 len = read_number(&r, 1);
    if (len >= sizeof(key.name))
      return 2;
    for (__u32 i = 0; i < len; i++)
      key.name[i] = read_number(&r, 1);
    if (r.failed)
      break;
    __u64 one = 1, *count = bpf_map_lookup_elem(&clients, &key);
    if (count)
      __sync_fetch_and_add(count, 1);
    else
      bpf_map_update_elem(&clients, &key, &one, BPF_NOEXIST);
    return len << 16 | (__u8)key.name[0] << 8 | (__u8)key.name[1];
  }
  return 1;
}

char LICENSE[] SEC("license") = "GPL";
