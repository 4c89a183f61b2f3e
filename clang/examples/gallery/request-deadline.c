// Sheds a request whose timeout, written like 1m30s, is shorter than the usual wait.
// packet: 02000000000102000000000208004500002a1234400040113c53c0000201c63364079c401cf20016000003000b316d3330733235306d7320
// returns: 90210

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define SERVICES 16

struct request {
  __u16 service;
  __u8 length;
  char timeout[];
} __attribute__((packed));

static const struct unit {
  char name[3];
  __u8 length;
  __u64 nanoseconds;
} units[] = {{"ns", 2, 1},          {"us", 2, 1000},
             {"ms", 2, 1000000},    {"s", 1, 1000000000},
             {"m", 1, 60000000000}, {"h", 1, 3600000000000}};

__u64 usual_wait[SERVICES] = {[3] = 40000000};
__u64 shed[SERVICES];

static void *udp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->ihl < 5 || ip->protocol != IPPROTO_UDP)
    return NULL;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > end || udp->dest != bpf_htons(port))
    return NULL;
  return udp + 1;
}

static __u64 parse_duration(const char *s, const char *end) {
  __u64 total = 0;
  while (s < end && *s != ' ') {
    __u32 amount = 0;
    const char *start = s;
    for (; s < end && *s >= '0' && *s <= '9'; s++)
      amount = amount * 10 + (*s - '0');
    if (s == start || s - start > 5)
      return 0;
    const struct unit *unit = NULL;
    for (int i = 0; !unit && i < sizeof(units) / sizeof(units[0]); i++)
      if (end - s >= units[i].length &&
          !__builtin_memcmp(s, units[i].name, units[i].length))
        unit = &units[i];
    if (!unit)
      return 0;
    total += amount * unit->nanoseconds;
    s += unit->length;
  }
  return total;
}

SEC("xdp")
int request_deadline(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct request *r = udp_payload(data, data_end, 7410);
  if (!r || (void *)(r + 1) > data_end || r->length > 24 ||
      (void *)(r->timeout + r->length) > data_end)
    return 0;
  __u16 service = r->service;
  __u64 timeout = parse_duration(r->timeout, r->timeout + r->length);
  if (service >= SERVICES || !timeout)
    return 1;
  if (timeout < usual_wait[service]) {
    __sync_fetch_and_add(&shed[service], 1);
    return 2;
  }
  return (timeout - usual_wait[service]) / 1000000 & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
