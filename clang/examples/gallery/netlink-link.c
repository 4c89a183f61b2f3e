// Indexes the attributes of a netlink link message, then reads some of them.
// packet: 02000000000102000000000288b53c000000100000000100000000000000000000000000000000000000000000000a0003007665746830000000080004002823000008000d00e8030000
// returns: 764498093
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

enum { LINK_NAME = 3, LINK_MTU = 4, LINK_QUEUE = 13, LINK_MAX = 20 };

struct attribute {
  __u16 len, type;
};

static void parse(struct attribute **table, struct attribute *a, int left) {
  while (left >= (int)sizeof(*a) && a->len >= sizeof(*a) && a->len <= left) {
    if (a->type <= LINK_MAX)
      table[a->type] = a;
    int step = (a->len + 3) & ~3;
    left -= step;
    a = (void *)a + step;
  }
}

static __u32 get_u32(const struct attribute *a) {
  return a && a->len >= 8 ? *(const __u32 *)(a + 1) : 0;
}

SEC("tc")
int netlink_link(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *end = (void *)(long)skb->data_end;
  void *msg = data + ETH_HLEN;
  if (msg + 32 > end)
    return 0;
  __u32 size = *(__u32 *)msg;
  if (size < 32 || size > end - msg)
    return 1;

  struct attribute *table[LINK_MAX + 1] = {};
  parse(table, msg + 32, size - 32);
  struct attribute *name = table[LINK_NAME];
  if (!name)
    return 2;

  __u32 hash = get_u32(table[LINK_MTU]) + 7 * get_u32(table[LINK_QUEUE]);
  const char *s = (const char *)(name + 1);
  for (int i = 0; i < name->len - 4 && s[i]; i++)
    hash = hash * 31 + s[i];
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
