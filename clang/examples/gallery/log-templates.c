// Groups log lines by their template, in which each token with a digit is a wildcard.
// packet: 02000000000102000000000288b5616363657074656420636f6e6e2034312066726f6d2031302e302e302e3720696e20336d730a6361636865207761726d0a616363657074656420636f6e6e203432202066726f6d2031302e302e302e313920696e2031326d730a
// returns: 2425602

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct template {
  char text[80];
};

struct miner {
  struct __sk_buff *skb;
  struct template line;
  __u32 size, token, variable, lines, novel, letters;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 512);
  __type(key, struct template);
  __type(value, __u64);
} templates SEC(".maps");

static int is_digit(int c) { return c >= '0' && c <= '9'; }

static void put(struct miner *m, char c) {
  if (m->size < sizeof(m->line.text))
    m->line.text[m->size++] = c;
}

static void finish_line(struct miner *m) {
  __u64 one = 1, *count = bpf_map_lookup_elem(&templates, &m->line);
  if (count) {
    __sync_fetch_and_add(count, 1);
  } else {
    bpf_map_update_elem(&templates, &m->line, &one, BPF_NOEXIST);
    m->novel++;
    m->letters += m->size;
  }
  m->lines++;
  while (m->size)
    m->line.text[--m->size] = 0;
}

static long feed(__u32 i, void *context) {
  struct miner *m = context;
  char c;
  if (bpf_skb_load_bytes(m->skb, ETH_HLEN + i, &c, 1))
    return 1;
  if (c == ' ' || c == '\n') {
    if (c == '\n')
      finish_line(m);
    else if (m->size > m->token)
      put(m, ' ');
    m->token = m->size;
    m->variable = 0;
  } else if (m->variable) {
    return 0;
  } else if (is_digit(c)) {
    while (m->size > m->token)
      m->line.text[--m->size] = 0;
    put(m, '*');
    m->variable = 1;
  } else {
    put(m, c);
  }
  return 0;
}

SEC("tc")
int log_templates(struct __sk_buff *skb) {
  struct miner m = {.skb = skb};
  bpf_loop(skb->len - ETH_HLEN, feed, &m, 0);
  if (m.size)
    finish_line(&m);
  return (m.letters & 0x7fff) << 16 | (m.lines & 255) << 8 | (m.novel & 255);
}

char LICENSE[] SEC("license") = "GPL";
