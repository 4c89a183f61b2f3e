// Attributes a MySQL query to the route and controller named in its trailing comment.
// packet: 0200000000010200000000020800450000961234400040063bf2c0000201c6336407a0280cea102030400000004d50182000a48e00006a0000000353454c454354202a2046524f4d206361727473205748455245206e6f7465203d20272f2a782a2f27202f2a636f6e74726f6c6c65723d2763617274272c726f7574653d27253246636172742532462533416964272c6672616d65776f726b3d277261696c73272a2f3b
// returns: 313

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define COM_QUERY 3

struct caller {
  char controller[24];
  char route[40];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, struct caller);
  __type(value, __u64);
} queries SEC(".maps");

static int hex(char c) {
  if (c >= '0' && c <= '9')
    return c - '0';
  c |= 0x20;
  return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

static int decode(char *out, int room, const char *in, int size) {
  int n = 0;
  for (int i = 0; i < size && n < room - 1; i++) {
    if (in[i] == '%' && i + 2 < size && hex(in[i + 1]) >= 0 &&
        hex(in[i + 2]) >= 0) {
      out[n++] = hex(in[i + 1]) * 16 + hex(in[i + 2]);
      i += 2;
    } else {
      out[n++] = in[i];
    }
  }
  return n;
}

static bool named(const char *key, int size, const char *name) {
  for (int i = 0; i < size; i++)
    if (!name[i] || key[i] != name[i])
      return false;
  return !name[size];
}

SEC("tc")
int query_comment_tags(struct __sk_buff *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > data_end || tcp->doff < 5 ||
      tcp->dest != bpf_htons(3306))
    return 0;
  void *payload = (void *)tcp + tcp->doff * 4;
  if (payload > data_end)
    return 0;
  const __u8 *header = payload;
  if (payload + 5 > data_end || header[3] || header[4] != COM_QUERY)
    return 0;
  const char *sql = payload + 5;
  int end = (header[0] | header[1] << 8 | header[2] << 16) - 1;
  if (end > data_end - (void *)sql)
    return 0;
  while (end > 0 &&
         (sql[end - 1] == ';' || sql[end - 1] == ' ' || sql[end - 1] == '\n'))
    end--;
  if (end < 4 || sql[end - 2] != '*' || sql[end - 1] != '/')
    return 1;
  end -= 2;
  int at = end - 2;
  while (at >= 0 && (sql[at] != '/' || sql[at + 1] != '*'))
    at--;
  if (at < 0)
    return 1;

  struct caller caller = {};
  int tags = 0, kept = 0;
  for (at += 2; at < end; at += 2, tags++) {
    int key = at;
    while (at < end && sql[at] != '=')
      at++;
    if (at + 1 >= end || sql[at + 1] != '\'')
      return 2;
    int key_size = at - key, value = at + 2;
    for (at = value; at < end && sql[at] != '\''; at++)
      if (sql[at] == '\\')
        at++;
    if (at >= end)
      return 2;
    if (named(sql + key, key_size, "route"))
      kept +=
          decode(caller.route, sizeof(caller.route), sql + value, at - value);
    else if (named(sql + key, key_size, "controller"))
      kept += decode(caller.controller, sizeof(caller.controller), sql + value,
                     at - value);
  }
  __u64 one = 1, *seen = bpf_map_lookup_elem(&queries, &caller);
  if (seen)
    __sync_fetch_and_add(seen, 1);
  else
    bpf_map_update_elem(&queries, &caller, &one, BPF_NOEXIST);
  return tags * 100 + kept;
}

char LICENSE[] SEC("license") = "GPL";
