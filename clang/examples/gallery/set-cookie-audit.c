// Reports the cookies that a response sets without their protective attributes.
// packet: 02000000000102000000000208004500009b1234400040063bedc0000201c63364070050a02810203040000000015018200000000000485454502f312e3120323030204f4b0d0a5365742d436f6f6b69653a207369643d6162633b20506174683d2f3b205365637572653b20487474704f6e6c790d0a5365727665723a20780d0a7365742d636f6f6b69653a207468656d653d6461726b3b2073616d65736974653d4c61780d0a0d0a
// returns: 99

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct finding {
  char name[28];
  __u32 missing;
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} findings SEC(".maps");

static int lower(int c) { return c >= 'A' && c <= 'Z' ? c + 32 : c; }

static __u8 *find(__u8 *p, __u8 *end, char c) {
  while (p < end && *p != c)
    p++;
  return p;
}

static int begins(const __u8 *p, const __u8 *end, const char *word) {
  while (*word && p < end && lower(*p) == *word)
    p++, word++;
  return !*word;
}

static __u32 audit(__u8 *p, __u8 *end) {
  static const char wanted[][10] = {"secure", "httponly", "samesite="};
  struct finding f = {.missing = 7};
  while (p < end && *p == ' ')
    p++;
  for (unsigned n = 0; p < end && *p != '=' && n < sizeof(f.name) - 1; n++)
    f.name[n] = *p++;
  while ((p = find(p, end, ';')) < end) {
    do
      p++;
    while (p < end && *p == ' ');
    for (int i = 0; i < 3; i++)
      if (begins(p, end, wanted[i]))
        f.missing &= ~(1 << i);
  }
  if (f.missing)
    bpf_ringbuf_output(&findings, &f, sizeof(f), 0);
  return f.missing;
}

SEC("xdp")
int set_cookie_audit(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((__u8 *)(tcp + 1) > end || tcp->source != bpf_htons(80))
    return 0;
  __u8 *p = (__u8 *)tcp + tcp->doff * 4;
  if (tcp->doff < 5 || p >= end)
    return 0;

  if (!begins(p, end, "http/1."))
    return 0;
  __u32 result = 1;
  while (p < end && *p != '\r') {
    __u8 *stop = find(p, end, '\n');
    if (stop == end)
      break;
    if (begins(p, stop, "set-cookie:"))
      result = result << 3 | audit(p + 11, stop);
    p = stop + 1;
  }
  return result & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
