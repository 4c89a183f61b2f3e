// Reports the command and key of a Redis request, flagging dangerous commands.
// packet: 0200000000010200000000020800450000561234400040063c32c0000201c6336407a02818eb102030400000004d50182000000000002a330d0a24330d0a7365740d0a2431350d0a73657373696f6e3a383831323a69640d0a24350d0a68656c6c6f0d0a
// returns: 5443328

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct request {
  __u32 arguments;
  bool dangerous;
  char command[12];
  char key[48];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} requests SEC(".maps");

static const char dangerous[][12] = {"FLUSHALL", "FLUSHDB", "KEYS", "CONFIG",
                                     "SHUTDOWN"};

// Copies the start of the TCP payload and returns how many bytes that is.
static int load_payload(struct __sk_buff *skb, void *buf, __u32 size) {
  struct iphdr ip;
  struct tcphdr tcp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_TCP)
    return -1;
  __u32 offset = ETH_HLEN + ip.ihl * 4;
  if (bpf_skb_load_bytes(skb, offset, &tcp, sizeof(tcp)))
    return -1;
  offset += tcp.doff * 4;
  if (offset >= skb->len)
    return -1;
  __u32 len = skb->len - offset;
  if (len > size)
    len = size;
  return bpf_skb_load_bytes(skb, offset, buf, len) ? -1 : (int)len;
}

// Reads a line such as "$12" and returns its number.
static int read_count(const char *buf, int len, int *pos, char marker) {
  if (*pos >= len || buf[*pos] != marker)
    return -1;
  int value = 0;
  for (++*pos; *pos < len && buf[*pos] != '\r'; ++*pos) {
    if (buf[*pos] < '0' || buf[*pos] > '9' || value > 100000)
      return -1;
    value = value * 10 + buf[*pos] - '0';
  }
  *pos += 2;
  return *pos <= len ? value : -1;
}

static int read_string(const char *buf, int len, int *pos, char *out,
                       int size) {
  int n = read_count(buf, len, pos, '$');
  if (n < 0 || *pos + n > len)
    return -1;
  int kept = n < size ? n : size - 1;
  __builtin_memcpy(out, buf + *pos, kept);
  *pos += n + 2;
  return kept;
}

SEC("tc")
int redis_command(struct __sk_buff *skb) {
  char buf[128];
  int len = load_payload(skb, buf, sizeof(buf)), pos = 0;
  int arguments = read_count(buf, len, &pos, '*');
  if (arguments < 1)
    return 0;
  struct request r = {.arguments = arguments};
  int n = read_string(buf, len, &pos, r.command, sizeof(r.command));
  if (n < 0)
    return 1;
  for (int i = 0; i < n; i++)
    if (r.command[i] >= 'a' && r.command[i] <= 'z')
      r.command[i] -= 'a' - 'A';
  for (int i = 0; i < sizeof(dangerous) / sizeof(dangerous[0]); i++)
    if (!__builtin_strcmp(r.command, dangerous[i]))
      r.dangerous = true;
  int key_len = 0;
  if (arguments > 1)
    key_len = read_string(buf, len, &pos, r.key, sizeof(r.key));
  if (key_len < 0)
    return 2;
  bpf_ringbuf_output(&requests, &r, sizeof(r), 0);
  return (__u8)r.command[0] << 16 | key_len << 8 | r.dangerous;
}

char LICENSE[] SEC("license") = "GPL";
