// Parses a Redis command with a parser whose buffer and cursor live in a map value.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 208 \
// RUN:   --packet 000102030405060708090a0b08004528004000010000400600000a0102030a04050610e118eb0000000100000002501803e7000700002a320d0a24330d0a4745540d0a24350d0a68656c6c6f0d0a
#include <stdbool.h>
#include <stddef.h>
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/ipv6.h>
#include <linux/tcp.h>
#include <linux/udp.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_endian.h>

struct parser {
  __u32 pos, len;
  char buf[256];
};
struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct parser);
} scratch SEC(".maps");

static int next(struct parser *p) {
  return p->pos < p->len ? p->buf[p->pos++] : -1;
}

static int number(struct parser *p, char lead) {
  int v = 0;

  if (next(p) != lead)
    return -1;
  for (int digits = 0; digits < 6; digits++) {
    int c = next(p);
    if (c == '\r')
      return next(p) == '\n' ? v : -1;
    if (c < '0' || c > '9')
      return -1;
    v = v * 10 + c - '0';
  }
  return -1;
}

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u32 zero = 0, size = ctx->data_end - ctx->data;
  struct parser *p = bpf_map_lookup_elem(&scratch, &zero);

  if (!p || size <= 54)
    return XDP_PASS;
  __u32 len = size - 54 < sizeof p->buf ? size - 54 : sizeof p->buf;
  if (bpf_xdp_load_bytes(ctx, 54, p->buf, len))
    return XDP_PASS;
  p->pos = 0;
  p->len = len;
  int argc = number(p, '*'), total = 0;
  for (int i = 0; i < argc && i < 8; i++) {
    int n = number(p, '$');
    if (n < 0 || p->pos + n + 2 > p->len)
      return XDP_DROP;
    p->pos += n + 2;
    total += n;
  }
  return argc < 0 ? XDP_PASS : 100 * argc + total;
}

char LICENSE[] SEC("license") = "GPL";
