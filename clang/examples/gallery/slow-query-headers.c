// Reads the comment headers of a slow query log entry and keeps the worst time and scan ratio of each account.
// packet: 02000000000102000000000288b523205573657240486f73743a206f72646572735b6f72646572735d2040206170702d32205b31302e302e332e375d0a232051756572795f74696d653a20322e353034333120204c6f636b5f74696d653a20302e30303031323020526f77735f73656e743a20342020526f77735f6578616d696e65643a203138323030340a53454c45435420313b0a
// returns: 2549811

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct account {
  char name[32];
};
struct worst {
  __u64 micros, ratio;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 512);
  __type(key, struct account);
  __type(value, struct worst);
} accounts SEC(".maps");

static int is_digit(int c) { return c >= '0' && c <= '9'; }

static int starts_with(const char *p, const char *end, const char *prefix) {
  while (*prefix)
    if (p == end || *p++ != *prefix++)
      return 0;
  return 1;
}

static const char *find(const char *p, const char *end, char c) {
  while (p < end && *p != c)
    p++;
  return p;
}

// Reads a decimal number, scaled by ten to the power of places.
static __u64 read_fixed(const char **cursor, const char *end, int places) {
  const char *p = *cursor;
  __u64 value = 0;
  while (p < end && *p == ' ')
    p++;
  while (p < end && is_digit(*p))
    value = value * 10 + (*p++ - '0');
  if (p < end && *p == '.')
    for (p++; p < end && is_digit(*p); p++)
      if (places) {
        value = value * 10 + (*p - '0');
        places--;
      }
  while (places--)
    value *= 10;
  *cursor = p;
  return value;
}

SEC("tc")
int slow_query_headers(struct __sk_buff *skb) {
  if (bpf_skb_pull_data(skb, skb->len))
    return 0;
  const char *p = (void *)(long)skb->data, *end = (void *)(long)skb->data_end;
  struct account key = {};
  __u64 micros = 0, sent = 0, examined = 0;
  for (p += ETH_HLEN; p < end && *p == '#'; p++) {
    const char *stop = find(p, end, '\n');
    while (p < stop) {
      if (*p == ' ' || *p == '#') {
        p++;
        continue;
      }
      const char *label = p;
      p = find(p, stop, ' ');
      if (starts_with(label, p, "Query_time:"))
        micros = read_fixed(&p, stop, 6);
      else if (starts_with(label, p, "Rows_sent:"))
        sent = read_fixed(&p, stop, 0);
      else if (starts_with(label, p, "Rows_examined:"))
        examined = read_fixed(&p, stop, 0);
      else if (starts_with(label, p, "User@Host:") && p < stop)
        for (__u32 i = 0; ++p < stop && *p != '[' && i < sizeof(key.name) - 1;
             i++)
          key.name[i] = *p;
    }
  }
  if (!key.name[0] || !micros)
    return 1;
  struct worst now = {micros, examined / (sent ? sent : 1)};
  struct worst *old = bpf_map_lookup_elem(&accounts, &key);
  if (old && old->micros > now.micros)
    now.micros = old->micros;
  if (old && old->ratio > now.ratio)
    now.ratio = old->ratio;
  bpf_map_update_elem(&accounts, &key, &now, BPF_ANY);
  return (now.micros + now.ratio) % 1000000007;
}

char LICENSE[] SEC("license") = "GPL";
