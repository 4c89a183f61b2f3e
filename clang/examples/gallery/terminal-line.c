// Rebuilds the line typed on a terminal from keys, erasures and escapes.
// packet: 02000000000102000000000288b56a756e6b156c73202d6c61202f74706d7f7f6d701b5b313b3543206578747261177c2077630d
// returns: 1952308337

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

enum mode { TEXT, ESCAPE, SEQUENCE };

struct terminal {
  __u32 mode, len;
  char line[120];
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct terminal);
} terminals SEC(".maps");

// Returns true when the line is complete.
static bool press(struct terminal *t, __u8 key) {
  if (t->mode == ESCAPE)
    t->mode = key == '[' ? SEQUENCE : TEXT;
  else if (t->mode == SEQUENCE)
    t->mode = key >= '@' ? TEXT : SEQUENCE;
  else if (key == 0x1b)
    t->mode = ESCAPE;
  else if (key == 0x15)
    t->len = 0;
  else if (key == 0x7f)
    t->len -= t->len > 0;
  else if (key == 0x17)
    while (t->len > 0 && t->line[t->len - 1] != ' ')
      t->len--;
  else if (key >= ' ' && t->len < sizeof(t->line))
    t->line[t->len++] = key;
  return key == '\r';
}

SEC("tc")
int terminal_line(struct __sk_buff *skb) {
  __u8 *data = (__u8 *)(long)skb->data;
  __u8 *end = (__u8 *)(long)skb->data_end;
  __u32 zero = 0, hash = 0;
  struct terminal *t = bpf_map_lookup_elem(&terminals, &zero);
  if (!t)
    return 0;
  if (t->len > sizeof(t->line))
    t->len = 0;

  for (__u8 *key = data + ETH_HLEN; key < end; key++) {
    if (!press(t, *key))
      continue;
    for (__u32 i = 0; i < t->len; i++)
      hash = hash * 31 + t->line[i];
    t->len = 0;
  }
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
