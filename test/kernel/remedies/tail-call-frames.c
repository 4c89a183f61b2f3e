// A tail call returns to the caller of its function, so a second try from the
// source may not inline otherwise than the first. Only `neighbour` is loaded.
//
// RUN: %bpf-cc %s | kernel-run --from 6.12 --program neighbour --returns 102
//
// Where the programmer has decided, the second try goes ahead.
// RUN: %bpf-cc -Werror -DDECIDED=__noinline %s > %t.o
// RUN: %bpf-cc -Werror -DDECIDED=__always_inline %s > %t.o

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

int neighbour(struct xdp_md *ctx);
int entered;

struct {
  __uint(type, BPF_MAP_TYPE_PROG_ARRAY);
  __uint(max_entries, 1);
  __uint(key_size, 4);
  __array(values, int(struct xdp_md *));
} jumps SEC(".maps") = {.values = {neighbour}};

#define SIX(X) X X X X X X
volatile int count;

#ifndef DECIDED
#define DECIDED
#endif

// Too long to be inlined twice.
static DECIDED int jump(struct xdp_md *ctx) {
  SIX(SIX(count++;) count++; count++;)
  bpf_tail_call_static(ctx, &jumps, 0);
  return count;
}

SEC("xdp") int neighbour(struct xdp_md *ctx) {
  return entered++ ? 2 : 100 + jump(ctx);
}

SEC("xdp") int needs_second_try(struct xdp_md *ctx) {
  const __u8 *data = (void *)(long)ctx->data,
             *data_end = (void *)(long)ctx->data_end;
  if (data + 5 > data_end)
    return 0;
  const char *text = (char *)data + 5;
  int end = (data[0] << 16 | data[1] | data[2] << 4) - 1;
  if (end > (char *)data_end - text)
    return 0;
  while (end > 0 && (text[end - 1] == ';' || text[end - 1] == ' '))
    end--;
  if (end < 4 || text[end - 1] == '/')
    return 0;
  int at = end - 4;
  while (at >= 0 && (text[at] != 6 || text[at + 1] != 7))
    at--;
  return at < 0 ? 0 : jump(ctx);
}

char LICENSE[] SEC("license") = "GPL";
