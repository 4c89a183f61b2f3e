// Counts NFS calls per procedure and reads the user and groups of the caller.
// packet: 02000000000102000000000208004500006c1234400040113c11c0000201c6336407a028080100580000012345670000000000000002000186a3000000030000000600000001000000280000000000000007636c69656e743100000003e8000003e800000003000000040000001b000000640000000000000000
// returns: 19152757

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define NFS_PROGRAM 100003
#define PROCEDURES 22
#define MAX_GROUPS 16

__u64 calls[PROCEDURES];
__u32 admin_group = 27;

struct xdr {
  const __be32 *next, *end;
  int failed;
};

static __u32 get(struct xdr *x) {
  if (x->next == x->end) {
    x->failed = 1;
    return 0;
  }
  return bpf_ntohl(*x->next++);
}

static void skip_opaque(struct xdr *x) {
  __u64 words = ((__u64)get(x) + 3) / 4;
  if (words > x->end - x->next)
    x->failed = 1;
  else
    x->next += words;
}

SEC("xdp")
int nfs_caller(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->ihl < 5 || ip->protocol != IPPROTO_UDP)
    return 0;
  void *body = (void *)ip + ip->ihl * 4 + sizeof(struct udphdr);
  if (body > data_end)
    return 0;
  struct xdr x = {body, (__be32 *)body + (data_end - body) / 4, 0};

  __u32 xid = get(&x);
  if (get(&x) != 0 || get(&x) != 2 || get(&x) != NFS_PROGRAM || get(&x) != 3)
    return 0;
  __u32 procedure = get(&x);
  if (procedure >= PROCEDURES || get(&x) != 1)
    return 1;
  // The credential's size, stamp and machine name are of no interest.
  get(&x);
  get(&x);
  skip_opaque(&x);
  __u32 uid = get(&x);
  int admin = get(&x) == admin_group;
  __u32 groups = get(&x);
  if (groups > MAX_GROUPS)
    return 2;
  while (groups--)
    admin |= get(&x) == admin_group;
  if (x.failed)
    return 2;
  calls[procedure]++;
  return (xid + uid * 64 + procedure * 2 + admin + calls[procedure]) &
         0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
