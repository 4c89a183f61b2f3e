// Matches a name from the packet against glob patterns with * and ?.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 103 \
// RUN:   --packet 000102030405060708090a0b00017777772e6578616d706c652e636f6d0000000000000000000000000000000000000000000000000000000000000000000000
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

#define NAME_LEN 32
char patterns[4][16] = {"*.ads.*", "track??.*", "*.cdn.net", "*.com"};

static bool glob(const char *pat, size_t pat_size, const char *s, size_t len) {
  size_t p = 0, i = 0, star = 0, mark = 0;
  bool have_star = false;

  while (i < len) {
    if (p < pat_size && (pat[p] == '?' || pat[p] == s[i])) {
      p++, i++;
    } else if (p < pat_size && pat[p] == '*') {
      have_star = true;
      star = p++;
      mark = i;
    } else if (have_star) {
      p = star + 1;
      i = ++mark;
    } else {
      return false;
    }
  }
  while (p < pat_size && pat[p] == '*')
    p++;
  return p == pat_size || !pat[p];
}

SEC("xdp")
int prog(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  char name[NAME_LEN];
  size_t len = 0;

  if (data + 14 + NAME_LEN > end)
    return XDP_PASS;
  __builtin_memcpy(name, data + 14, NAME_LEN);
  while (len < NAME_LEN && name[len])
    len++;
  for (int i = 0; i < 4; i++)
    if (glob(patterns[i], sizeof patterns[i], name, len))
      return 100 + i;
  return XDP_PASS;
}

char LICENSE[] SEC("license") = "GPL";
