// Replaces the literals of a MySQL query by "?" and counts queries by shape.
// packet: 02000000000102000000000208004500006b1234400040063c1dc0000201c63364079c400cea000003e8000007d050181000000000003f0000000353454c45435420206e616d652046524f4d207431205748455245206964203d203437313120414e44206e6f74653d2769745c277327204c494d4954203130
// returns: 321674856

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

struct shape {
  char text[96];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 256);
  __type(key, struct shape);
  __type(value, __u32);
} shapes SEC(".maps");

static void *tcp_payload(void *data, void *end) {
  struct iphdr *ip = data + ETH_HLEN;
  if ((void *)(ip + 1) > end || ip->version != 4 || ip->protocol != IPPROTO_TCP)
    return NULL;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > end)
    return NULL;
  void *payload = (void *)tcp + tcp->doff * 4;
  return payload <= end ? payload : NULL;
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static bool is_word(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z');
}

SEC("tc")
int sql_shape(struct __sk_buff *skb) {
  __u8 *data = (__u8 *)(long)skb->data;
  __u8 *end = (__u8 *)(long)skb->data_end;
  __u8 *packet = tcp_payload(data, end);
  if (!packet || end - packet < 5 || packet[4] != 3)
    return 0;
  const char *q = (char *)packet + 5;
  int len = end - packet - 5;

  struct shape s = {};
  int n = 0;
  for (int i = 0; i < len && n < sizeof(s.text);) {
    char c = q[i++], last = n ? s.text[n - 1] : ' ';
    if (c == '\'') {
      while (i < len && q[i] != '\'')
        i += q[i] == '\\' ? 2 : 1;
      i++;
      s.text[n++] = '?';
    } else if (is_digit(c) && !is_word(last)) {
      while (i < len && is_digit(q[i]))
        i++;
      s.text[n++] = '?';
    } else if (c != ' ' || last != ' ') {
      s.text[n++] = c >= 'A' && c <= 'Z' ? c + 32 : c;
    }
  }

  __u32 *known = bpf_map_lookup_elem(&shapes, &s),
        count = known ? *known + 1 : 1;
  bpf_map_update_elem(&shapes, &s, &count, BPF_ANY);
  __u32 hash = count;
  for (int i = 0; i < n; i++)
    hash = hash * 31 + s.text[i];
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
