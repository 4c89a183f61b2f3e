// Lets only listed DICOM stations propose the query and retrieve services.
// packet: 0200000000010200000000020800450000ec1234400040063b9cc0000201c6336407a0280068000010000000200050182000000000000100000000be000100004152434849564520202020202020202043545f524f4f4d5f3220202020202020000000000000000000000000000000000000000000000000000000000000000010000015312e322e3834302e31303030382e332e312e312e31200000360100000030000019312e322e3834302e31303030382e352e312e342e312e312e3240000011312e322e3834302e31303030382e312e3220000023030000003000001b312e322e3834302e31303030382e352e312e342e312e322e322e32
// returns: 90101

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct title {
  char text[16];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 64);
  __type(key, struct title);
  __type(value, __u8);
} viewers SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static int is_digit(int c) { return c >= '0' && c <= '9'; }

// Returns what follows the word, if the text starts with it.
static __u8 *after(__u8 *p, __u8 *end, const char *word) {
  for (; *word; word++, p++)
    if (p >= end || *p != *word)
      return NULL;
  return p;
}

SEC("xdp")
int dicom_association(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  struct ethhdr *eth = (void *)data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((__u8 *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((__u8 *)(tcp + 1) > end || tcp->doff < 5 || tcp->dest != bpf_htons(104))
    return 0;
  __u8 *p = (__u8 *)tcp + tcp->doff * 4;
  if (p >= end)
    return 0;
  if (end - p < 74 || p[0] != 1)
    return 0;
  struct title caller;
  __builtin_memcpy(caller.text, p + 26, 16);
  int n = 16;
  while (n > 0 && caller.text[n - 1] == ' ')
    caller.text[--n] = 0;
  int trusted = bpf_map_lookup_elem(&viewers, &caller) != NULL;
  int stores = 0, denied = 0;
  __u8 *next;
  for (__u8 *item = p + 74; item + 4 <= end; item = next) {
    next = item + 4 + be16(item + 2);
    if (next > end)
      return 1;
    if (item[0] != 0x20)
      continue;
    __u8 *sub = item + 8;
    while (sub + 4 <= next) {
      __u8 *uid = sub + 4, *stop = uid + be16(sub + 2);
      if (stop > next)
        return 1;
      __u8 *rest =
          sub[0] == 0x30 ? after(uid, stop, "1.2.840.10008.5.1.4.1.") : NULL;
      if (rest) {
        unsigned arc = 0;
        while (rest < stop && is_digit(*rest))
          arc = arc * 10 + *rest++ - '0';
        if (arc == 1)
          stores++;
        else if (arc == 2 && !trusted)
          denied++;
      }
      sub = stop;
    }
  }
  return n * 10000 + stores * 100 + denied;
}

char LICENSE[] SEC("license") = "GPL";
