// Logs the source of an IPv6 packet in its shortest text form.
// packet: 02000000000102000000000286dd60000000000d114020010db800000000000000000000000120010db80001000000000000000000079c4001bb000dc28b68656c6c6f
// returns: 15094283

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ipv6.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct entry {
  __u16 length;
  char text[46];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 16384);
} entries SEC(".maps");

static char *put_group(char *out, __u16 group) {
  bool started = false;
  for (int shift = 12; shift >= 0; shift -= 4) {
    int digit = group >> shift & 15;
    if (digit || started || !shift) {
      *out++ = digit < 10 ? '0' + digit : 'a' + digit - 10;
      started = true;
    }
  }
  return out;
}

static int format(const struct in6_addr *a, char *text) {
  int best = -1, best_len = 1;
  for (int i = 0, run = 0; i < 8; i++) {
    run = a->in6_u.u6_addr16[i] ? 0 : run + 1;
    if (run > best_len) {
      best_len = run;
      best = i - run + 1;
    }
  }
  char *out = text;
  for (int i = 0; i < 8; i++) {
    if (i == best) {
      *out++ = ':';
      i += best_len - 1;
      if (i == 7)
        *out++ = ':';
      continue;
    }
    if (i)
      *out++ = ':';
    out = put_group(out, bpf_ntohs(a->in6_u.u6_addr16[i]));
  }
  *out = 0;
  return out - text;
}

SEC("xdp")
int ipv6_text(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct ipv6hdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IPV6))
    return 0;
  struct entry *e = bpf_ringbuf_reserve(&entries, sizeof(*e), 0);
  if (!e)
    return 1;
  e->length = format(&ip->saddr, e->text);
  __u16 digest = 0;
  for (int i = 0; i < e->length; i++)
    digest = digest * 31 + e->text[i];
  int result = digest << 8 | e->length;
  bpf_ringbuf_submit(e, 0);
  return result;
}

char LICENSE[] SEC("license") = "GPL";
