// Works out how long a shared cache may keep an HTTP response.
// packet: 0200000000010200000000020800450000861234400040063c02c0000201c6336407a0280c38102030400000004d5018200000000000485454502f312e3120323030204f4b0d0a4167653a2034300d0a43616368652d436f6e74726f6c3a207075626c69632c206d61782d6167653d3630302c732d6d61786167653d3330302c206d7573742d726576616c69646174650d0a0d0a
// returns: 66588
// from: 6.12

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

enum { NO_STORE, PRIVATE, MAX_AGE, SHARED_MAX_AGE, REVALIDATE, DIRECTIVES };

static const char names[DIRECTIVES][16] = {
    "no-store", "private", "max-age=", "s-maxage=", "must-revalidate"};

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

static bool accept(const char **p, const char *end, const char *word) {
  const char *q = *p;
  for (; *word; word++, q++)
    if (q == end || (*q | 32) != *word)
      return false;
  *p = q;
  return true;
}

static int seconds(const char **p, const char *end) {
  int n = 0;
  for (; *p < end && is_digit(**p); ++*p)
    if (n < 100000000)
      n = n * 10 + (**p - '0');
  return n;
}

SEC("xdp")
int cache_control(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  const char *p = tcp_data(data, data_end, 3128), *end = data_end;
  if (!p || !accept(&p, end, "http/1."))
    return 0;
  int age = 0, values[DIRECTIVES] = {};
  __u32 present = 0;
  while (p < end) {
    if (*p++ != '\n')
      continue;
    if (p < end && *p == '\r')
      break;
    if (accept(&p, end, "age: "))
      age = seconds(&p, end);
    else if (accept(&p, end, "cache-control:"))
      while (p < end && *p != '\r') {
        while (p < end && (*p == ' ' || *p == ','))
          p++;
        for (int d = 0; d < DIRECTIVES; d++)
          if (accept(&p, end, names[d])) {
            present |= 1 << d;
            values[d] = seconds(&p, end);
            break;
          }
        while (p < end && *p != ',' && *p != '\r')
          p++;
      }
  }
  if (present & (1 << NO_STORE | 1 << PRIVATE))
    return 1;
  int life =
      values[present >> SHARED_MAX_AGE & 1 ? SHARED_MAX_AGE : MAX_AGE] - age;
  return life > 0 ? (life & 0x7fffff) << 8 | present : 2;
}

char LICENSE[] SEC("license") = "GPL";
