// Logs the command line that a TACACS+ authorization request asks a device to run.
// packet: 0200000000010200000000020800450000801234400040063c08c0000201c6336407a028003100001000000020005018200000000000c0020101000000070000004c060f0101050400040d08160c61646d696e74747931736572766963653d7368656c6c636d643d73686f77636d642d6172673d72756e6e696e672d636f6e666967636d642d6172673d3c63723e
// returns: 15019

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct event {
  __u8 privilege;
  char user[15];
  char command[96];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 65536);
} events SEC(".maps");

// Returns what follows the word, if the text starts with it.
static __u8 *after(__u8 *p, __u8 *end, const char *word) {
  for (; *word; word++, p++)
    if (p >= end || *p != *word)
      return NULL;
  return p;
}

SEC("xdp")
int tacacs_commands(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((__u8 *)(tcp + 1) > end || tcp->doff < 5 || tcp->dest != bpf_htons(49))
    return 0;
  __u8 *p = (__u8 *)tcp + tcp->doff * 4;
  if (p >= end)
    return 0;
  if (end - p < 20 || p[1] != 2 || !(p[3] & 1))
    return 0;
  __u8 *body = p + 12, *sizes = body + 8;
  int count = body[7];
  __u8 *user = sizes + count, *arg = user + body[4] + body[5] + body[6];
  if (arg > end)
    return 1;
  struct event e = {.privilege = body[1]};
  for (int i = 0; i < body[4] && i < sizeof(e.user) - 1; i++)
    e.user[i] = user[i];
  unsigned used = 0;
  for (int i = 0; i < count; arg += sizes[i++]) {
    __u8 *stop = arg + sizes[i];
    if (stop > end)
      return 1;
    __u8 *value = after(arg, stop, "cmd=");
    if (!value)
      value = after(arg, stop, "cmd-arg=");
    if (!value || after(value, stop, "<cr>"))
      continue;
    if (used && used < sizeof(e.command) - 1)
      e.command[used++] = ' ';
    while (value < stop && used < sizeof(e.command) - 1)
      e.command[used++] = *value++;
  }
  bpf_ringbuf_output(&events, &e, offsetof(struct event, command) + used + 1,
                     0);
  return e.privilege * 1000 + used;
}

char LICENSE[] SEC("license") = "GPL";
