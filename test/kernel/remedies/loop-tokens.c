// Splits a statsd line into fields with bpf_loop and a context struct.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 3099 \
// RUN:   --packet 000102030405060708090a0b08004528003300010000401100000a0102030a04050600011fbd001f0007706167652e76696577733a31327c637c40302e350a7878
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

struct line {
  char text[1024];
};
struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct line);
} scratch SEC(".maps");

struct scan {
  const char *text;
  __u32 len, fields;
  __u16 starts[8];
};

static long step(__u32 i, void *arg) {
  struct scan *s = arg;

  if (i >= s->len)
    return 1;
  char c = s->text[i];
  if (c == '\n')
    return 1;
  if ((c == ':' || c == '|') && s->fields < 8)
    s->starts[s->fields++] = i + 1;
  return 0;
}

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u32 zero = 0, size = ctx->data_end - ctx->data;
  struct line *l = bpf_map_lookup_elem(&scratch, &zero);

  if (!l || size <= 42)
    return XDP_PASS;
  __u32 len = size - 42;
  if (len > sizeof l->text)
    len = sizeof l->text;
  if (bpf_xdp_load_bytes(ctx, 42, l->text, len))
    return XDP_DROP;
  struct scan s = {l->text, len};
  bpf_loop(len, step, &s, 0);
  if (s.fields < 2 || s.starts[1] >= len)
    return XDP_DROP;
  return l->text[s.starts[1]] + 1000 * s.fields;
}

char LICENSE[] SEC("license") = "GPL";
