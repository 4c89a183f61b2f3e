// Sums the executable regions without a file in a process's memory map.
// packet: 02000000000102000000000288b53430303030302d34353230303020722d787020302030383a30322031373335202f62696e2f6170700a37663130613030302d3766313262303030207277787020302030303a303020300a37663230303030302d37663230343030302072772d7020302030303a303020300a37663330303030302d376633303130303020722d787020302030303a303020300a
// returns: 139269

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

struct walk {
  char text[256];
  __u32 len, pos;
  __u64 anonymous_code;
};

static __u64 read_hex(struct walk *w) {
  __u64 value = 0;
  while (w->pos < w->len) {
    char c = w->text[w->pos++];
    if (c >= '0' && c <= '9')
      value = value << 4 | (c - '0');
    else if (c >= 'a' && c <= 'f')
      value = value << 4 | (c - 'a' + 10);
    else
      break;
  }
  return value;
}

static long read_line(__u32 number, void *arg) {
  struct walk *w = arg;
  __u64 start = read_hex(w);
  __u64 stop = read_hex(w);
  if (w->pos + 4 > w->len)
    return 1;
  bool executable = w->text[w->pos + 2] == 'x', has_file = false;
  for (; w->pos < w->len && w->text[w->pos] != '\n'; w->pos++)
    has_file |= w->text[w->pos] == '/';
  w->pos++;
  if (executable && !has_file)
    w->anonymous_code += stop - start;
  return 0;
}

SEC("tc")
int memory_maps(struct __sk_buff *skb) {
  struct walk w = {.len = skb->len - ETH_HLEN};
  if (w.len > sizeof(w.text))
    w.len = sizeof(w.text);
  if (!w.len || bpf_skb_load_bytes(skb, ETH_HLEN, w.text, w.len))
    return 0;
  long lines = bpf_loop(64, read_line, &w, 0);
  return (w.anonymous_code + lines) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
