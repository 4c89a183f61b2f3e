// Refuses FastCGI requests that override PHP settings or run a script outside the web root.
// packet: 0200000000010200000000020800450001181234400040063b70c0000201c6336407a0282328102030400000004d50182000056f0000010100010008000000010000000000000104000100cf01000e03524551554553545f4d4554484f444745540b80000084485454505f434f4f4b4945733d787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878787878780f175343524950545f46494c454e414d452f7661722f7777772f73686f702f696e6465782e706870000104000100000000
// returns: 3023

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define FCGI_PARAMS 4
#define STARTS(p, n, s) ((n) >= sizeof(s) - 1 && same(p, s, sizeof(s) - 1))
#define EQUALS(p, n, s) ((n) == sizeof(s) - 1 && same(p, s, sizeof(s) - 1))

struct record {
  __u8 version, type;
  __be16 request, length;
  __u8 padding, reserved;
};

static bool same(const __u8 *a, const char *b, __u32 n) {
  while (n--)
    if (*a++ != *b++)
      return false;
  return true;
}

static bool read_length(const __u8 **cursor, const __u8 *end, __u32 *out) {
  const __u8 *p = *cursor;
  if (p >= end)
    return false;
  if (*p < 0x80) {
    *out = *p;
    *cursor = p + 1;
    return true;
  }
  if (end - p < 4)
    return false;
  *out = (p[0] & 0x7f) << 24 | p[1] << 16 | p[2] << 8 | p[3];
  *cursor = p + 4;
  return true;
}

static bool script_allowed(const __u8 *path, __u32 size) {
  if (!STARTS(path, size, "/var/www/"))
    return false;
  for (__u32 i = 1; i < size; i++)
    if (!path[i] || (path[i] == '.' && path[i - 1] == '.'))
      return false;
  return same(path + size - 4, ".php", 4);
}

SEC("xdp")
int fastcgi_script(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > data_end || tcp->doff < 5 ||
      tcp->dest != bpf_htons(9000))
    return 0;
  void *payload = (void *)tcp + tcp->doff * 4;
  if (payload > data_end)
    return 0;
  int pairs = 0, script = 0;
  struct record *record = payload;
  while ((void *)(record + 1) <= data_end) {
    const __u8 *p = (void *)(record + 1), *end = p + bpf_ntohs(record->length);
    if (record->version != 1 || (void *)end > data_end)
      return 1;
    while (record->type == FCGI_PARAMS && p < end) {
      __u32 name, value;
      if (!read_length(&p, end, &name) || !read_length(&p, end, &value) ||
          name + value > end - p)
        return 1;
      if (EQUALS(p, name, "PHP_VALUE") || EQUALS(p, name, "PHP_ADMIN_VALUE"))
        return 2;
      if (EQUALS(p, name, "SCRIPT_FILENAME")) {
        if (!script_allowed(p + name, value))
          return 3;
        script = value;
      }
      p += name + value;
      pairs++;
    }
    record = (void *)(end + record->padding);
  }
  return pairs * 1000 + script;
}

char LICENSE[] SEC("license") = "GPL";
