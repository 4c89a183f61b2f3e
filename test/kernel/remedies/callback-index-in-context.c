// A bpf_loop callback indexes a buffer, with the pointer and the checked length in its context.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 2
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char text[256] = "a:b|c";
__u32 text_len = 5;
struct scan {
  const char *text;
  __u32 len, fields;
};

static long step(__u32 i, struct scan *s) {
  if (i >= s->len)
    return 1;
  if (s->text[i] == ':' || s->text[i] == '|')
    s->fields++;
  return 0;
}

SEC("xdp")
int prog(struct xdp_md *ctx) {
  struct scan s = {text, text_len};
  if (s.len > sizeof text)
    return 0;
  bpf_loop(s.len, step, &s, 0);
  return s.fields;
}

char LICENSE[] SEC("license") = "GPL";
