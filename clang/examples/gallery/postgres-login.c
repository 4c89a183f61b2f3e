// Reports the user and database of a PostgreSQL startup message.
// packet: 0200000000010200000000020800450000641234400040063c24c0000201c63364079c401538000003e8000007d050181000000000000000003b00030000757365720062696c6c696e67006170706c69636174696f6e5f6e616d65007073716c006461746162617365006f72646572730000
// returns: 1286056404

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct login {
  char user[32];
  char database[32];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} logins SEC(".maps");

static void *tcp_payload(void *data, void *end) {
  struct iphdr *ip = data + ETH_HLEN;
  if ((void *)(ip + 1) > end || ip->version != 4 || ip->protocol != IPPROTO_TCP)
    return NULL;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > end)
    return NULL;
  void *payload = (void *)tcp + tcp->doff * 4;
  return payload <= end ? payload : NULL;
}

static const char *next_string(const char **pos, const char *end) {
  const char *start = *pos;
  const char *nul = __builtin_memchr(start, 0, end - start);
  if (!nul)
    return NULL;
  *pos = nul + 1;
  return start;
}

SEC("xdp")
int postgres_login(struct xdp_md *ctx) {
  char *end = (char *)(long)ctx->data_end;
  const char *p = tcp_payload((void *)(long)ctx->data, end);
  if (!p || end - p < 8 || *(const __be32 *)(p + 4) != bpf_htonl(0x30000))
    return 0;
  p += 8;

  struct login login = {};
  for (;;) {
    const char *key = next_string(&p, end);
    if (!key || !*key)
      break;
    const char *value = next_string(&p, end);
    if (!value)
      return 1;
    if (!__builtin_strcmp(key, "user"))
      __builtin_strncpy(login.user, value, sizeof(login.user) - 1);
    else if (!__builtin_strcmp(key, "database"))
      __builtin_strncpy(login.database, value, sizeof(login.database) - 1);
  }
  bpf_ringbuf_output(&logins, &login, sizeof(login), 0);

  __u32 hash = 0;
  for (int i = 0; i < 32; i++)
    hash = hash * 31 + login.user[i] + 3 * login.database[i];
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
