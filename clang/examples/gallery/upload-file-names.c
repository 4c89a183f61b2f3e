// Decodes the file name of a Content-Disposition header and blocks names that hide an executable suffix.
// packet: 02000000000102000000000208004500008f1234400040063bf9c0000201c6336407a0280050000003e8000007d05018200000000000485454502f312e3120323030204f4b0d0a436f6e74656e742d446973706f736974696f6e3a206174746163686d656e743b2073697a653d31323b2066696c656e616d652a3d5554462d38272751332532307265706f727425324566696e616c2e5044460d0a0d0a
// returns: 1916

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

static const char banned[][5] = {"exe", "scr", "js", "lnk", "hta", "bat"};

static int is_digit(int c) { return c >= '0' && c <= '9'; }

static int starts_with(const char *p, const char *end, const char *prefix) {
  while (*prefix)
    if (p == end || *p++ != *prefix++)
      return 0;
  return 1;
}

static int same(const char *a, const char *b) {
  while (*a && *a == *b) {
    a++;
    b++;
  }
  return *a == *b;
}

static const char *find(const char *p, const char *end, char c) {
  while (p < end && *p != c)
    p++;
  return p;
}

static void *tcp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return NULL;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > end || tcp->doff < 5 ||
      (tcp->dest != bpf_htons(port) && tcp->source != bpf_htons(port)))
    return NULL;
  void *payload = (void *)tcp + tcp->doff * 4;
  return payload <= end ? payload : NULL;
}

static int hex(char c) {
  if (is_digit(c))
    return c - '0';
  c |= 32;
  return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

SEC("xdp")
int upload_file_names(struct xdp_md *ctx) {
  const char *end = (void *)(long)ctx->data_end,
             *p = tcp_payload((void *)(long)ctx->data,
                              (void *)(long)ctx->data_end, 80);
  if (!p)
    return 0;
  while (!starts_with(p, end, "Content-Disposition:")) {
    p = find(p, end, '\n');
    if (p == end)
      return 0;
    p++;
  }
  end = find(p, end, '\r');
  char name[96];
  int length = 0;
  while ((p = find(p, end, ';')) < end) {
    do
      p++;
    while (p < end && *p == ' ');
    int encoded = starts_with(p, end, "filename*=UTF-8''");
    if (!encoded && !starts_with(p, end, "filename="))
      continue;
    p += encoded ? 17 : 9;
    char closing = ';';
    if (p < end && *p == '"')
      closing = *p++;
    for (length = 0; p < end && *p != closing; p++) {
      char c = *p;
      if (encoded && c == '%') {
        if (end - p < 3 || hex(p[1]) < 0 || hex(p[2]) < 0)
          return 1;
        c = hex(p[1]) << 4 | hex(p[2]);
        p += 2;
      }
      if (!c || c == '/' || c == '\\' || length == sizeof(name) - 1)
        return 2;
      name[length++] = c >= 'A' && c <= 'Z' ? c + 32 : c;
    }
  }
  while (length && (name[length - 1] == '.' || name[length - 1] == ' '))
    length--;
  name[length] = 0;
  int suffix = length;
  while (suffix && name[suffix - 1] != '.')
    suffix--;
  for (__u32 i = 0; suffix && i < sizeof(banned) / sizeof(*banned); i++)
    if (same(name + suffix, banned[i]))
      return 3;
  return length * 100 + suffix;
}

char LICENSE[] SEC("license") = "GPL";
