// Counts HTTP responses by status and adds up their Content-Length.
// packet: 02000000000102000000000208004500007f1234400040063c09c0000201c6336407a0289c40102030400000004d5018200000000000485454502f312e3120343034204e6f7420466f756e640d0a5365727665723a2064656d6f0d0a636f6e74656e742d4c454e4754483a20313533320d0a436f6e6e656374696f6e3a20636c6f73650d0a0d0a3c68746d6c3e
// returns: 1532405

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct totals {
  __u64 responses, body_bytes;
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 600);
  __type(key, __u32);
  __type(value, struct totals);
} by_status SEC(".maps");

static int is_digit(char c) { return c >= '0' && c <= '9'; }

static int has_name(const char *line, int len, const char *name) {
  for (int i = 0; name[i]; i++) {
    if (i == len)
      return 0;
    char c = line[i];
    if (c >= 'A' && c <= 'Z')
      c += 'a' - 'A';
    if (c != name[i])
      return 0;
  }
  return 1;
}

static __u64 parse_number(const char *s, int len) {
  __u64 value = 0;
  int i = 0;
  while (i < len && s[i] == ' ')
    i++;
  for (; i < len && is_digit(s[i]); i++)
    value = value * 10 + s[i] - '0';
  return value;
}

SEC("tc")
int http_status(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->ihl < 5 || ip->protocol != IPPROTO_TCP)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > data_end)
    return 0;
  char *text = (char *)tcp + tcp->doff * 4;
  int len = (char *)data_end - text;
  if (len < 12 || __builtin_memcmp(text, "HTTP/1.", 7))
    return 0;
  __u32 status = parse_number(text + 9, 3);

  __u64 body = 0;
  for (int start = 0, i = 0; i < len; i++) {
    if (text[i] != '\n')
      continue;
    int size = i - start;
    if (size <= 1)
      break;
    if (has_name(text + start, size, "content-length:"))
      body = parse_number(text + start + 15, size - 15);
    start = i + 1;
  }
  struct totals *t = bpf_map_lookup_elem(&by_status, &status);
  if (!t)
    return 1;
  __sync_fetch_and_add(&t->responses, 1);
  __sync_fetch_and_add(&t->body_bytes, body);
  return (t->body_bytes * 1000 + status + t->responses) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
