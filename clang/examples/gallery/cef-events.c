// Counts the severe CEF log events of each signature and sums their repeat counts.
// packet: 0200000000010200000000020800450000831234400040113bfac0000201c6336407a0280202006f00003c3133343e6777204345463a307c41636d657c456467655c7c57616c6c7c322e317c313230377c7363616e2073746f707065647c387c7372633d3139322e302e322e39206d73673d6f646420636e745c3d34207465787420636e743d3137206163743d64726f70
// returns: 1708

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

enum { SIGNATURE = 4, SEVERITY = 6, EXTENSION = 7 };

struct signature {
  char id[16];
};

struct parser {
  char text[512];
  struct signature signature;
  __u32 start, field, used, severity, repeats;
  __u8 escaped, counting;
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct parser);
} parsers SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 256);
  __type(key, struct signature);
  __type(value, __u64);
} totals SEC(".maps");

static int is_digit(int c) { return c >= '0' && c <= '9'; }

static int starts(const char *s, const char *prefix) {
  while (*prefix)
    if (*s++ != *prefix++)
      return 0;
  return 1;
}

static long step(__u32 i, struct parser **state) {
  struct parser *p = *state;
  const char *s = p->text + p->start + i;
  char c = *s;
  if (!p->escaped && c == '\\') {
    p->escaped = 1;
    return 0;
  }
  if (p->field < EXTENSION && c == '|' && !p->escaped)
    p->field++;
  else if (p->field == SIGNATURE && p->used < sizeof(p->signature.id))
    p->signature.id[p->used++] = c;
  else if (p->field == SEVERITY && is_digit(c))
    p->severity = p->severity * 10 + c - '0';
  else if (p->field == EXTENSION) {
    if (p->counting && is_digit(c))
      p->repeats = p->repeats * 10 + c - '0';
    else
      p->counting = c == '=' && !p->escaped &&
                    (starts(s - 4, " cnt") || starts(s - 4, "|cnt"));
  }
  p->escaped = 0;
  return 0;
}

SEC("tc")
int cef_events(struct __sk_buff *skb) {
  struct iphdr ip;
  struct udphdr udp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_UDP || ip.ihl < 5)
    return 0;
  __u32 off = ETH_HLEN + ip.ihl * 4;
  if (bpf_skb_load_bytes(skb, off, &udp, sizeof(udp)) ||
      udp.dest != bpf_htons(514))
    return 0;
  off += sizeof(udp);
  __u32 zero = 0;
  struct parser *p = bpf_map_lookup_elem(&parsers, &zero);
  if (!p)
    return 0;
  if (skb->len <= off)
    return 0;
  __u32 len = skb->len - off;
  if (len > sizeof(p->text) - 1)
    len = sizeof(p->text) - 1;
  if (bpf_skb_load_bytes(skb, off, p->text, len))
    return 0;
  p->text[len] = 0;
  __u32 start = 0;
  while (start < len && !starts(p->text + start, "CEF:"))
    start++;
  p->start = start;
  p->field = p->used = p->severity = p->repeats = 0;
  p->escaped = p->counting = 0;
  p->signature = (struct signature){};
  bpf_loop(len - start, step, &p, 0);
  if (p->field != EXTENSION || p->severity < 7 || p->severity > 10)
    return 2;
  __u64 count = p->repeats ? p->repeats : 1,
        *total = bpf_map_lookup_elem(&totals, &p->signature);
  if (total)
    __sync_fetch_and_add(total, count);
  else
    bpf_map_update_elem(&totals, &p->signature, &count, BPF_NOEXIST);
  return count % 100000 * 100 + p->severity;
}

char LICENSE[] SEC("license") = "GPL";
