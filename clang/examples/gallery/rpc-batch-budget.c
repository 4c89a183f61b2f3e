// Charges each method of a JSON-RPC batch against its client's budget per second.
// packet: 02000000000102000000000208004500009f1234400040063be9c0000201c6336407a0282161102030400000000150182000000000005b7b226964223a312c226d6574686f64223a226574685f63616c6c222c22706172616d73223a5b7b226d6574686f64223a2278227d5d7d2c7b226d6574686f64223a20226574685f6765744c6f6773222c226964223a22615c2262227d2c7b226d6574686f64223a226e65745f76657273696f6e227d5d
// returns: 27139

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define BUDGET 500

struct account {
  __u64 second, spent;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, __be32);
  __type(value, struct account);
} accounts SEC(".maps");

static const struct {
  char name[20];
  __u32 cost;
} prices[] = {{"eth_call", 26},
              {"eth_getLogs", 75},
              {"eth_blockNumber", 10},
              {"debug_traceCall", 309}};

static int equals(const char *s, __u32 n, const char *word) {
  __u32 i = 0;
  while (i < n && word[i] && s[i] == word[i])
    i++;
  return i == n && !word[i];
}

static __u32 price(const char *name, __u32 size) {
  for (unsigned i = 0; i < sizeof(prices) / sizeof(prices[0]); i++)
    if (equals(name, size, prices[i].name))
      return prices[i].cost;
  return 5;
}

SEC("xdp")
int rpc_batch_budget(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((__u8 *)(tcp + 1) > end || tcp->dest != bpf_htons(8545))
    return 0;
  __u8 *p = (__u8 *)tcp + tcp->doff * 4;
  if (tcp->doff < 5 || p >= end)
    return 0;

  int depth = 0, is_method = 0, in_value = 0;
  __u32 cost = 0, calls = 0;
  while (p < end) {
    switch (*p++) {
    case '{':
      depth++;
      in_value = 0;
      break;
    case '}':
      if (--depth < 0)
        return 1;
      break;
    case ':':
      in_value = 1;
      break;
    case ',':
      in_value = is_method = 0;
      break;
    case '"': {
      __u8 *start = p;
      for (; p < end && *p != '"'; p++)
        if (*p == '\\' && p + 1 < end)
          p++;
      if (p == end)
        return 1;
      if (depth == 1 && !in_value) {
        is_method = equals((char *)start, p - start, "method");
      } else if (depth == 1 && is_method) {
        cost += price((char *)start, p - start);
        calls++;
      }
      p++;
    }
    }
  }
  __be32 client = ip->saddr;
  struct account now = {bpf_ktime_get_ns() / 1000000000, cost};
  struct account *old = bpf_map_lookup_elem(&accounts, &client);
  if (old && old->second == now.second)
    now.spent += old->spent;
  if (now.spent > BUDGET)
    return 1;
  bpf_map_update_elem(&accounts, &client, &now, BPF_ANY);
  return cost << 8 | calls;
}

char LICENSE[] SEC("license") = "GPL";
