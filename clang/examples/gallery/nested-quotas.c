// Charges a packet to its class and every ancestor, or to none if one is exhausted.
// packet: 0200000000010200000000020800450000491234400040113c34c0000201c63364079c40153800350000612071756572792074686174206973206368617267656420746f2074686520646174616261736520636c617373
// returns: 318611

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define CLASSES 16
#define MAX_DEPTH 6
#define NO_PARENT -1

struct class {
  int parent;
  __u16 first_port, last_port;
  __u64 limit, used, refused;
};

struct class classes[CLASSES] = {{NO_PARENT, 0, 65535, 1000000},
                                 {0, 1024, 9999, 500000},
                                 {1, 5432, 5439, 20000},
                                 {0, 80, 443, 300000}};

static int classify(__u16 port) {
  int best = 0;
  for (int i = 1; i < CLASSES; i++) {
    struct class *c = &classes[i];
    if (c->limit && port >= c->first_port && port <= c->last_port &&
        c->last_port - c->first_port <
            classes[best].last_port - classes[best].first_port)
      best = i;
  }
  return best;
}

SEC("tc")
int nested_quotas(struct __sk_buff *skb) {
  struct iphdr ip;
  __be16 ports[2];
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      (ip.protocol != IPPROTO_TCP && ip.protocol != IPPROTO_UDP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN + ip.ihl * 4, ports, sizeof(ports)))
    return 0;

  struct class *charged[MAX_DEPTH];
  int depth = 0;
  __u64 size = skb->len, least = ~0ULL;
  for (int id = classify(bpf_ntohs(ports[1]));
       id >= 0 && id < CLASSES && depth < MAX_DEPTH; id = classes[id].parent) {
    struct class *c = &classes[id];
    __u64 used = __sync_add_and_fetch(&c->used, size);
    charged[depth++] = c;
    if (used > c->limit) {
      c->refused++;
      while (depth > 0)
        __sync_fetch_and_sub(&charged[--depth]->used, size);
      return 1;
    }
    if (c->limit - used < least)
      least = c->limit - used;
  }
  return (least << 4 | depth) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
