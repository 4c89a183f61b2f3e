// Adds up the durations in the Server-Timing headers of a response, by metric.
// packet: 0200000000010200000000020800450000991234400040063befc0000201c63364070050a028102030400000004d5018200001510000485454502f312e3120323030204f4b0d0a5365727665723a20656467650d0a5365727665722d54696d696e673a2064623b6475723d35332e322c2063616368653b646573633d226869742c207761726d223b6475723d302e37352c206d6973732c206170703b6475723d3134370d0a0d0a
// returns: 200950

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct metric {
  char name[16];
};

struct scanner {
  const char *p, *end;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 256);
  __type(key, struct metric);
  __type(value, __u64);
} microseconds SEC(".maps");

static char peek(const struct scanner *s) {
  return s->p < s->end ? *s->p : '\r';
}

static bool eat(struct scanner *s, const char *word) {
  const char *p = s->p;
  while (p < s->end && *p == ' ')
    p++;
  for (; *word; word++, p++)
    if (p == s->end || (*p | 0x20) != *word)
      return false;
  s->p = p;
  return true;
}

static bool ends_token(char c) { return c == ';' || c == ',' || c == '\r'; }

static __u64 duration(struct scanner *s) {
  __u64 value = 0;
  for (; peek(s) >= '0' && peek(s) <= '9'; s->p++)
    value = value * 10 + (*s->p - '0');
  value *= 1000;
  if (eat(s, "."))
    for (int scale = 100; peek(s) >= '0' && peek(s) <= '9'; scale /= 10)
      value += (*s->p++ - '0') * scale;
  return value;
}

static __u64 read_metric(struct scanner *s) {
  struct metric metric = {};
  for (unsigned n = 0; !ends_token(peek(s)); s->p++)
    if (*s->p != ' ' && n < sizeof(metric.name) - 1)
      metric.name[n++] = *s->p;
  __u64 time = 0;
  while (eat(s, ";")) {
    if (eat(s, "dur="))
      time = duration(s);
    for (bool quoted = false; peek(s) != '\r' && (quoted || !ends_token(*s->p));
         s->p++)
      quoted ^= *s->p == '"';
  }
  __u64 *total = bpf_map_lookup_elem(&microseconds, &metric);
  if (total)
    __sync_fetch_and_add(total, time);
  else
    bpf_map_update_elem(&microseconds, &metric, &time, BPF_NOEXIST);
  return time;
}

SEC("tc")
int server_timing(struct __sk_buff *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > data_end || tcp->doff < 5 ||
      tcp->source != bpf_htons(80))
    return 0;
  void *payload = (void *)tcp + tcp->doff * 4;
  if (payload > data_end)
    return 0;
  struct scanner s = {payload, data_end};
  if (!eat(&s, "http/"))
    return 0;
  __u64 sum = 0;
  while (s.p < s.end) {
    if (*s.p++ != '\n')
      continue;
    if (peek(&s) == '\r')
      break;
    if (eat(&s, "server-timing:")) {
      do
        sum += read_metric(&s);
      while (eat(&s, ","));
    }
  }
  return sum & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
