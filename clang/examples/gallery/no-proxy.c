// Decides whether a connection may bypass the proxy, by the NO_PROXY list in the environment of its process.
// packet: 02000000000102000000000288b50a2a070920fb6170692e636f72702e6578616d706c6500000000000000000000000000000000000000000000000000000000000000006c6f63616c686f73742c202e7376632e6c6f63616c2c3139322e3136382e302e302f31362c6f72702e6578616d706c652c2e636f72702e6578616d706c653a3434332c31302e34322e302e302f313600
// returns: 6067

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct connect_event {
  __be32 address;
  __be16 port;
  char host[48];
  char list[];
} __attribute__((packed));

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static int number(const char **cursor, const char *end, int limit) {
  const char *p = *cursor;
  int value = 0;
  if (p == end || !is_digit(*p))
    return -1;
  while (p < end && is_digit(*p)) {
    value = value * 10 + *p++ - '0';
    if (value > limit)
      return -1;
  }
  *cursor = p;
  return value;
}

static bool in_network(const char *p, const char *end, __u32 address) {
  __u32 network = 0;
  for (int i = 0; i < 4; i++) {
    if (i && (p == end || *p++ != '.'))
      return false;
    int octet = number(&p, end, 255);
    if (octet < 0)
      return false;
    network = network << 8 | octet;
  }
  int bits = 32;
  if (p < end && (*p++ != '/' || (bits = number(&p, end, 32)) < 0))
    return false;
  return p == end && (!bits || (network ^ address) >> (32 - bits) == 0);
}

static bool in_domain(const char *start, const char *end, const char *host,
                      int length) {
  if (start < end && *start == '.')
    start++;
  if (start == end)
    return false;
  while (end > start)
    if (!length || (*--end | 0x20) != (host[--length] | 0x20))
      return false;
  return !length || host[length - 1] == '.';
}

SEC("tc")
int no_proxy(struct __sk_buff *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct connect_event *event = data + ETH_HLEN;
  if ((void *)(event + 1) > data_end)
    return 0;
  int length = 0;
  while (length < (int)sizeof(event->host) && event->host[length])
    length++;

  const char *p = event->list, *end = data_end;
  for (int index = 1;; index++) {
    while (p < end && (*p == ',' || *p == ' '))
      p++;
    if (p == end || !*p)
      return 1;
    const char *start = p, *colon = NULL;
    for (; p < end && *p && *p != ',' && *p != ' '; p++)
      if (*p == ':')
        colon = p;
    const char *stop = colon ? colon++ : p;
    if (colon && number(&colon, p, 65535) != bpf_ntohs(event->port))
      continue;
    if ((*start == '*' && stop - start == 1) ||
        in_network(start, stop, bpf_ntohl(event->address)) ||
        in_domain(start, stop, event->host, length))
      return index * 1000 + (start - event->list);
  }
}

char LICENSE[] SEC("license") = "GPL";
