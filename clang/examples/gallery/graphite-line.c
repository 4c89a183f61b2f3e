// Keeps the lowest and highest value of each metric sent in Graphite's plain text.
// packet: 0200000000010200000000020800450000721234400040063c16c0000201c6336407a02807d3102030400000004d50182000000000007765622e6c6f616420312e323520313730303030303030300a64622e6c6167202d332e3520313730303030303030300a7765622e6c6f616420342e31323520313730303030303031300a
// returns: 736003

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct name {
  char text[48];
};

struct range {
  __s64 low, high;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, struct name);
  __type(value, struct range);
} metrics SEC(".maps");

static void *tcp_data(void *data, void *data_end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = data + sizeof(*eth);
  if ((void *)(ip + 1) > data_end)
    return NULL;
  if (eth->h_proto != bpf_htons(ETH_P_IP) || ip->protocol != IPPROTO_TCP ||
      ip->ihl < 5)
    return NULL;
  struct tcphdr *tcp = (void *)ip + 4 * ip->ihl;
  if ((void *)(tcp + 1) > data_end || bpf_ntohs(tcp->dest) != port)
    return NULL;
  void *body = (void *)tcp + 4 * tcp->doff;
  return body <= data_end ? body : NULL;
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

// Reads a decimal number as thousandths.
static const char *number(const char *p, const char *end, __s64 *out) {
  bool negative = p < end && *p == '-';
  __s64 value = 0;
  p += negative;
  for (; p < end && is_digit(*p); p++) {
    if (value > 1000000000000)
      return NULL;
    value = value * 10 + (*p - '0');
  }
  value *= 1000;
  if (p < end && *p == '.') {
    p++;
    for (int scale = 100; p < end && is_digit(*p); p++, scale /= 10)
      value += (*p - '0') * scale;
  }
  *out = negative ? -value : value;
  return p;
}

SEC("xdp")
int graphite_line(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  const char *p = tcp_data(data, data_end, 2003), *end = data_end;
  if (!p)
    return 0;
  __u64 widest = 0;
  __u32 lines = 0;
  while (p < end) {
    struct name name = {};
    __u32 n = 0;
    __s64 value;
    while (p < end && *p != ' ') {
      if (n == sizeof(name.text) - 1)
        return 1;
      name.text[n++] = *p++;
    }
    if (p == end || !(p = number(p + 1, end, &value)))
      return 1;
    struct range first = {value, value},
                 *r = bpf_map_lookup_elem(&metrics, &name);
    if (r) {
      if (value < r->low)
        r->low = value;
      if (value > r->high)
        r->high = value;
      if ((__u64)r->high - r->low > widest)
        widest = (__u64)r->high - r->low;
    } else
      bpf_map_update_elem(&metrics, &name, &first, BPF_NOEXIST);
    while (p < end && *p++ != '\n')
      ;
    lines++;
  }
  return (widest << 8 | lines) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
