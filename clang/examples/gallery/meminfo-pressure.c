// Reads the text of a meminfo report and grades how short of memory its host is.
// packet: 02000000000102000000000288b54d656d546f74616c3a202020202020203136333033343238206b420a4d656d467265653a20202020202020202020343132303030206b420a4d656d417661696c61626c653a2020202031323034333332206b420a4361636865643a202020393030313030206b420a53776170546f74616c3a2020202020202032303937313438206b420a53776170467265653a202020202020202020353234323838206b420a
// returns: 198425

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

enum { TOTAL, AVAILABLE, SWAP_TOTAL, SWAP_FREE, FIELDS };

static const char names[FIELDS][16] = {"MemTotal", "MemAvailable", "SwapTotal",
                                       "SwapFree"};

struct parser {
  struct __sk_buff *skb;
  __u64 values[FIELDS], number;
  char name[16];
  __u32 length;
  bool in_value;
};

static long feed(__u32 index, void *context) {
  struct parser *p = context;
  char c;
  if (bpf_skb_load_bytes(p->skb, ETH_HLEN + index, &c, 1))
    return 1;
  if (c == '\n') {
    p->name[p->length] = 0;
    for (int i = 0; i < FIELDS; i++)
      if (!__builtin_strcmp(p->name, names[i]))
        p->values[i] = p->number;
    p->length = p->number = 0;
    p->in_value = false;
  } else if (c == ':') {
    p->in_value = true;
  } else if (!p->in_value) {
    if (p->length < sizeof(p->name) - 1)
      p->name[p->length++] = c;
  } else if (c >= '0' && c <= '9') {
    p->number = p->number * 10 + (c - '0');
  }
  return 0;
}

SEC("tc")
int meminfo_pressure(struct __sk_buff *skb) {
  struct parser p = {skb};
  bpf_loop(skb->len, feed, &p, 0);
  if (!p.values[TOTAL])
    return 0;
  __u64 available = p.values[AVAILABLE] * 100 / p.values[TOTAL];
  __u64 swap = p.values[SWAP_TOTAL]
                   ? p.values[SWAP_FREE] * 100 / p.values[SWAP_TOTAL]
                   : 100;
  int grade = (available < 20) + (available < 10) + (swap < 30);
  return (grade << 16 | available << 8 | swap) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
