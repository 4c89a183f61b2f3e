// Decodes the Q-encoded words of a mail subject and looks for bait phrases.
// packet: 02000000000102000000000208004500006e1234400040063c1ac0000201c6336407a0280019102030400000004d50182000000000005375626a6563743a2052653a203d3f7574662d383f513f596f755f683d363176655f573d34464e3f3d2061203d3f75732d61736369693f713f7072693d3741653f3d0d0a0d0a
// returns: 6147

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

static const char *const bait[] = {"have won", "prize", "urgent", "invoice"};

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

static int hex(char c) {
  if (c >= '0' && c <= '9')
    return c - '0';
  c |= 32;
  return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

static bool contains(const char *text, const char *word) {
  for (; *text; text++) {
    int i = 0;
    while (word[i] && text[i] == word[i])
      i++;
    if (!word[i])
      return true;
  }
  return false;
}

SEC("xdp")
int encoded_subject(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  const char *p = tcp_data(data, data_end, 25), *end = data_end;
  if (!p || end - p < 9 || __builtin_memcmp(p, "Subject: ", 9))
    return 0;
  char subject[80];
  int n = 0;
  bool encoded = false;
  for (p += 9; p + 1 < end && *p != '\r' && n < sizeof(subject) - 1;) {
    char c = *p++;
    if (!encoded && c == '=' && *p == '?') {
      for (p++; p < end && *p != '?'; p++)
        ;
      if (end - p < 3 || (p[1] | 32) != 'q')
        return 1;
      p += 3;
      encoded = true;
      continue;
    }
    if (encoded && c == '?' && *p == '=') {
      p++;
      encoded = false;
      continue;
    }
    if (encoded && c == '_')
      c = ' ';
    else if (encoded && c == '=') {
      if (end - p < 2 || hex(p[0]) < 0 || hex(p[1]) < 0)
        return 1;
      c = hex(p[0]) * 16 + hex(p[1]);
      p += 2;
    }
    subject[n++] = c >= 'A' && c <= 'Z' ? c + 32 : c;
  }
  subject[n] = 0;
  int hits = 0;
  for (int i = 0; i < 4; i++)
    hits |= contains(subject, bait[i]) << i;
  return n << 8 | hits;
}

char LICENSE[] SEC("license") = "GPL";
