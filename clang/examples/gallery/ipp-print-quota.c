// Charges the copies of an IPP print job to the user who asks for them.
// packet: 02000000000102000000000208004500007f1234400040063c09c0000201c6336407a028027710203040000000015018200000000000020000020000000101470012617474726962757465732d6368617273657400057574662d3842001472657175657374696e672d757365722d6e616d6500086163636f756e747302210006636f7069657300040000000c03
// returns: 786518

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define QUOTA 500

struct user {
  char name[32];
};

struct reader {
  const __u8 *at, *end;
};

struct string {
  const char *text;
  __u32 size;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 512);
  __type(key, struct user);
  __type(value, __u32);
} printed SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

static int equals(const char *s, __u32 n, const char *word) {
  __u32 i = 0;
  while (i < n && word[i] && s[i] == word[i])
    i++;
  return i == n && !word[i];
}

static int read_string(struct reader *r, struct string *s) {
  if (r->end - r->at < 2)
    return 0;
  s->size = be16(r->at);
  r->at += 2;
  if (s->size > r->end - r->at)
    return 0;
  s->text = (const char *)r->at;
  r->at += s->size;
  return 1;
}

SEC("xdp")
int ipp_print_quota(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((__u8 *)(tcp + 1) > end || tcp->dest != bpf_htons(631))
    return 0;
  __u8 *p = (__u8 *)tcp + tcp->doff * 4;
  if (tcp->doff < 5 || p >= end)
    return 0;

  if (end - p < 9 || be16(p + 2) != 2)
    return 0;
  struct reader r = {p + 8, end};
  struct user user = {};
  __u32 copies = 1;
  while (r.at < r.end && *r.at != 3) {
    __u8 tag = *r.at++;
    if (tag < 0x10)
      continue;
    struct string name, value;
    if (!read_string(&r, &name) || !read_string(&r, &value))
      return 1;
    if (tag == 0x21 && value.size == 4 &&
        equals(name.text, name.size, "copies"))
      copies = be32((const __u8 *)value.text);
    else if (equals(name.text, name.size, "requesting-user-name"))
      for (__u32 i = 0; i < sizeof(user.name); i++)
        user.name[i] = i < value.size ? value.text[i] : 0;
  }
  __u32 *used = bpf_map_lookup_elem(&printed, &user);
  __u64 total = (__u64)copies + (used ? *used : 0);
  if (!user.name[0] || total > QUOTA)
    return 1;
  copies = total;
  bpf_map_update_elem(&printed, &user, &copies, BPF_ANY);
  return copies << 16 | (__u16)(r.at - p);
}

char LICENSE[] SEC("license") = "GPL";
