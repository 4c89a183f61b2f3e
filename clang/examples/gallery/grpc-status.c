// Decodes the HPACK fields of a gRPC trailer and counts calls by their status code.
// packet: 0200000000010200000000020800450000781234400040063c10c0000201c6336407c383a028102030400000004d5018200082b10000000047010500000003880f10106170706c69636174696f6e2f67727063400b677270632d737461747573023134000c677270632d6d65737361676514757073747265616d20756e617661696c61626c65
// returns: 414

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define CODES 17

struct decoder {
  const __u8 *bytes;
  __u32 position, size;
};

struct string {
  __u32 start, size;
  bool huffman;
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, CODES);
  __type(key, __u32);
  __type(value, __u64);
} calls SEC(".maps");

static int integer(struct decoder *d, int prefix) {
  if (d->position >= d->size)
    return -1;
  int limit = (1 << prefix) - 1, value = d->bytes[d->position++] & limit;
  if (value < limit)
    return value;
  for (int shift = 0; shift < 28 && d->position < d->size; shift += 7) {
    __u8 byte = d->bytes[d->position++];
    value += (byte & 0x7f) << shift;
    if (byte < 0x80)
      return value;
  }
  return -1;
}

static bool string(struct decoder *d, struct string *s) {
  __u32 first = d->position;
  int size = integer(d, 7);
  if (size < 0 || (__u32)size > d->size - d->position)
    return false;
  *s = (struct string){d->position, size, d->bytes[first] >> 7};
  d->position += size;
  return true;
}

static bool is(const struct decoder *d, struct string s, const char *text) {
  __u32 i = 0;
  while (i < s.size && text[i] && d->bytes[s.start + i] == text[i])
    i++;
  return !s.huffman && i == s.size && !text[i];
}

SEC("xdp")
int grpc_status(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > data_end || tcp->doff < 5 ||
      tcp->source != bpf_htons(50051))
    return 0;
  void *payload = (void *)tcp + tcp->doff * 4;
  if (payload > data_end)
    return 0;
  __u8 *frame = payload;
  if (payload + 9 > data_end || frame[3] != 1 || frame[4] & 0x28)
    return 0;
  struct decoder d = {frame + 9, 0, frame[0] << 16 | frame[1] << 8 | frame[2]};
  if (payload + 9 + d.size > data_end)
    return 1;

  __u32 status = CODES, fields = 0;
  for (; d.position < d.size; fields++) {
    __u8 first = d.bytes[d.position];
    int prefix = first & 0x80 ? 7 : first & 0x40 ? 6 : first & 0x20 ? 5 : 4;
    int index = integer(&d, prefix);
    if (index < 0)
      return 1;
    if (prefix == 7 || prefix == 5)
      continue;
    struct string name = {}, value;
    if ((!index && !string(&d, &name)) || !string(&d, &value))
      return 1;
    if (is(&d, name, "grpc-status") && !value.huffman && value.size) {
      status = 0;
      for (__u32 i = 0; i < value.size; i++) {
        __u8 digit = d.bytes[value.start + i] - '0';
        if (digit > 9 || status >= CODES)
          return 1;
        status = status * 10 + digit;
      }
    }
  }
  __u64 *count = bpf_map_lookup_elem(&calls, &status);
  if (!count)
    return 2;
  ++*count;
  return fields * 100 + status;
}

char LICENSE[] SEC("license") = "GPL";
