// Answers a request for the date by writing its timestamp back as calendar text.
// packet: 0200000000010200000000020800450000341234400040113c49c0000201c63364079c40000d0020000065e079f00000000000000000000000000000000000000000
// returns: 20240229

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define TEXT_SIZE 24

static const char weekdays[] = "ThuFriSatSunMonTueWed";
static const __u8 month_days[12] = {31, 28, 31, 30, 31, 30,
                                    31, 31, 30, 31, 30, 31};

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

static bool is_leap(int year) {
  return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

static char *field(char *out, __u32 value, int width, char separator) {
  for (int i = width - 1; i >= 0; i--) {
    out[i] = '0' + value % 10;
    value /= 10;
  }
  out[width] = separator;
  return out + width + 1;
}

SEC("xdp")
int daytime_server(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  char *text = udp_payload(data, data_end, 13);
  if (!text || (void *)(text + TEXT_SIZE) > data_end)
    return 0;
  __u32 seconds = bpf_ntohl(*(__be32 *)text), days = seconds / 86400;
  __builtin_memcpy(text, weekdays + days % 7 * 3, 3);
  text[3] = ' ';
  int year = 1970, month = 0;
  while (days >= 365 + is_leap(year))
    days -= 365 + is_leap(year++);
  for (; month < 11; month++) {
    __u32 length = month_days[month] + (month == 1 && is_leap(year));
    if (days < length)
      break;
    days -= length;
  }
  char *out = field(text + 4, year, 4, '-');
  out = field(out, month + 1, 2, '-');
  out = field(out, days + 1, 2, ' ');
  out = field(out, seconds / 3600 % 24, 2, ':');
  out = field(out, seconds / 60 % 60, 2, ':');
  field(out, seconds % 60, 2, '\n');

  struct ethhdr *eth = data, old = *eth;
  struct iphdr *ip = (void *)(eth + 1);
  struct udphdr *udp = (struct udphdr *)text - 1;
  __builtin_memcpy(eth->h_dest, old.h_source, ETH_ALEN);
  __builtin_memcpy(eth->h_source, old.h_dest, ETH_ALEN);
  __be32 client = ip->saddr;
  ip->saddr = ip->daddr;
  ip->daddr = client;
  udp->dest = udp->source;
  udp->source = bpf_htons(13);
  udp->check = 0;
  return year * 10000 + (month + 1) * 100 + days + 1;
}

char LICENSE[] SEC("license") = "GPL";
