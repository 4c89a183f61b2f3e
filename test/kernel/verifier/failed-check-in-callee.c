// A parameter or a loaded cursor fails its check, and moves back in another
// function. The packet has 64 bytes.
//
// RUN: %bpf-cc %s | kernel-run --returns 40

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

static __noinline int look_back(__u8 *p, __u8 *end) {
  p -= 40;
  return p + 1 > end ? 1000 : *p;
}

static __noinline int look(__u8 *p, __u8 *end) {
  return p > end ? look_back(p, end) : p[-1];
}

SEC("xdp") int parameter(struct xdp_md *ctx) {
  __u8 *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  return data + 2 > end ? 0 : look(data + (data[1] & 15) + 79, end);
}

struct cursor {
  __u8 *next, *end;
};

static __noinline void skip(struct cursor *c, int bytes) { c->next += bytes; }

static __noinline __u8 *get_if_past(struct cursor *c) {
  return c->next > c->end ? c->next : 0;
}

SEC("xdp") int loaded(struct xdp_md *ctx) {
  __u8 *end = (void *)(long)ctx->data_end;
  struct cursor c = {(void *)(long)ctx->data, end};
  skip(&c, 80);
  __u8 *p = get_if_past(&c);
  if (!p)
    return 0;
  p -= 40;
  return p + 1 > end ? 1000 : *p;
}
