// Follows the moves in G-code sent to a printer and stops those that leave the bed.
// packet: 02000000000102000000000208004500006c1234400040063c1cc0000201c6336407a02822b8102030400000004d50182000000000004739300a4731205831302e3520593230204633303030203b2073746172740a4739310a473120582d322e3235205a302e330a4d31303420533231300a473120593130300a
// returns: 13305

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define AXES 3

struct machine {
  __s32 position[AXES];
  bool relative;
};
struct machine machine;

static const __s32 limit[AXES] = {22000, 22000, 25000};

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

// Reads a number as hundredths.
static const char *value(const char *p, const char *end, __s32 *out) {
  int sign = 1, whole = 0, fraction = 0;
  if (p < end && *p == '-') {
    sign = -1;
    p++;
  }
  for (; p < end && *p >= '0' && *p <= '9'; p++)
    if (whole < 100000)
      whole = whole * 10 + *p - '0';
  if (p < end && *p == '.')
    for (int weight = 10; ++p < end && *p >= '0' && *p <= '9'; weight /= 10)
      fraction += (*p - '0') * weight;
  *out = sign * (whole * 100 + fraction);
  return p;
}

SEC("xdp")
int gcode_limits(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  const char *p = tcp_data(data, data_end, 8888), *end = data_end;
  if (!p)
    return 0;
  __u32 travel = 0;
  bool moving = false, comment = false;
  while (p < end) {
    char letter = *p++;
    __s32 v;
    if (letter == '\n')
      moving = comment = false;
    if (letter == ';')
      comment = true;
    if (comment || letter < 'A' || letter > 'Z')
      continue;
    p = value(p, end, &v);
    if (letter == 'G') {
      moving = v == 0 || v == 100;
      if (v == 9000 || v == 9100)
        machine.relative = v == 9100;
    } else if (letter == 'S' && v > 28000)
      return 1;
    else if (moving && letter >= 'X') {
      int axis = letter - 'X';
      __s64 from = machine.position[axis], to = machine.relative ? from + v : v;
      if (to < 0 || to > limit[axis])
        return 2;
      travel += to > from ? to - from : from - to;
      machine.position[axis] = to;
    }
  }
  return travel & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
