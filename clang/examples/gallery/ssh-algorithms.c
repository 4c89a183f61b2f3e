// Flags the weak algorithms in the name lists of an SSH key exchange.
// packet: 0200000000010200000000020800450000a21234400040063be6c0000201c63364079c400016000003e8000007d05018100000000000000000a00414f5b165224a58b791df6af1d8303e61cd0000001c637572766532353531392d7368613235362c6578742d696e666f2d63000000137373682d656432353531392c7373682d6473730000001b6165733132382d6374722c336465732d6362632c617263666f75720000000a6165733132382d637472
// returns: 525840

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

static const char *const weak[] = {"ssh-dss", "3des-cbc", "arcfour",
                                   "hmac-md5"};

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

static __u32 weakness(const char *name, __u32 len) {
  for (int i = 0; i < sizeof(weak) / sizeof(*weak); i++)
    if (__builtin_strlen(weak[i]) == len &&
        !__builtin_memcmp(name, weak[i], len))
      return 1 << i;
  return 0;
}

SEC("xdp")
int ssh_algorithms(struct xdp_md *ctx) {
  char *end = (char *)(long)ctx->data_end;
  char *p = tcp_payload((void *)(long)ctx->data, end);
  if (!p || end - p < 22 || p[5] != 20)
    return 0;
  p += 22;

  __u32 found = 0, names = 0;
  for (int list = 0; list < 4; list++) {
    if (end - p < 4)
      return 1;
    __u32 len = bpf_ntohl(*(__be32 *)p);
    p += 4;
    if (len > end - p)
      return 1;
    for (__u32 start = 0, i = 0; i <= len; i++) {
      if (i == len || p[i] == ',') {
        found |= weakness(p + start, i - start) << 4 * list;
        names++;
        start = i + 1;
      }
    }
    p += len;
  }
  return (names << 16 | found) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
