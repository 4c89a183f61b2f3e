// Lets a state-changing HTTP request through only if its Origin names the same site as its Host.
// packet: 0200000000010200000000020800450000971234400040063bf1c0000201c6336407a0280050102030400000004d5018200029fb0000504f5354202f7472616e7366657220485454502f312e310d0a686f73743a204150492e62616e6b2e6578616d706c653a383038300d0a436f6e74656e742d4c656e6774683a20300d0a4f726967696e3a202068747470733a2f2f7777772e62616e6b2e6578616d706c65200d0a0d0a
// returns: 312

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct span {
  const char *start;
  int length;
};

static int fold(char c) { return c >= 'A' && c <= 'Z' ? c | 0x20 : c; }

static struct span cut(struct span *rest, char separator) {
  struct span head = {rest->start, 0};
  while (head.length < rest->length && head.start[head.length] != separator)
    head.length++;
  int used = head.length + (head.length < rest->length);
  rest->start += used;
  rest->length -= used;
  return head;
}

static struct span trim(struct span s) {
  while (s.length && s.start[0] <= ' ') {
    s.start++;
    s.length--;
  }
  while (s.length && s.start[s.length - 1] <= ' ')
    s.length--;
  return s;
}

static bool equal(struct span a, struct span b) {
  if (a.length != b.length)
    return false;
  for (int i = 0; i < a.length; i++)
    if (fold(a.start[i]) != fold(b.start[i]))
      return false;
  return true;
}

#define LITERAL(s) ((struct span){s, sizeof(s) - 1})

// The last two labels of the host, without the port.
static struct span site(struct span authority) {
  struct span host = cut(&authority, ':');
  int i = host.length, dots = 0;
  for (; i > 0; i--)
    if (host.start[i - 1] == '.' && ++dots == 2)
      break;
  return (struct span){host.start + i, host.length - i};
}

SEC("xdp")
int origin_check(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > data_end || tcp->doff < 5 ||
      tcp->dest != bpf_htons(80))
    return 0;
  void *payload = (void *)tcp + tcp->doff * 4;
  if (payload > data_end)
    return 0;
  struct span rest = {payload, data_end - payload};
  struct span line = cut(&rest, '\n'), method = cut(&line, ' ');
  if (!equal(method, LITERAL("POST")) && !equal(method, LITERAL("PUT")) &&
      !equal(method, LITERAL("DELETE")))
    return 0;

  struct span host = {}, origin = {};
  int headers = 0;
  while ((line = trim(cut(&rest, '\n'))).length) {
    struct span name = cut(&line, ':');
    if (equal(name, LITERAL("host")))
      host = trim(line);
    else if (equal(name, LITERAL("origin")))
      origin = trim(line);
    headers++;
  }
  if (!host.length || !origin.length)
    return 1;
  if (!equal(cut(&origin, '/'), LITERAL("https:")) || cut(&origin, '/').length)
    return 2;
  host = site(host);
  return equal(host, site(origin)) ? headers * 100 + host.length : 2;
}

char LICENSE[] SEC("license") = "GPL";
