// Counts MongoDB commands by their name and database.
// packet: 0200000000010200000000020800450000871234400040063c01c0000201c6336407a0286989102030400000004d50182000000000005f0000000700000000000000dd07000000000000004a0000000266696e6400060000007573657273000366696c7465720014000000026369747900050000004f736c6f0000106c696d6974000500000002246462000500000073686f700000
// returns: 1918520627

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct command {
  char name[24], database[32];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 256);
  __type(key, struct command);
  __type(value, __u64);
} commands SEC(".maps");

static __u32 le32(const __u8 *p) {
  return p[0] | p[1] << 8 | p[2] << 16 | (__u32)p[3] << 24;
}

static long value_size(__u8 type, const __u8 *p, long left) {
  static const __u8 fixed[] = {[1] = 8, [7] = 12, [8] = 1,
                               [9] = 8, [16] = 4, [18] = 8};
  // Strings, documents and arrays start with their length.
  if (type >= 2 && type <= 4 && left >= 4)
    return le32(p) + (type == 2 ? 4L : 0L);
  return type < sizeof(fixed) && fixed[type] ? fixed[type] : -1;
}

SEC("xdp")
int mongo_command(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->ihl < 5 || ip->protocol != IPPROTO_TCP)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > data_end)
    return 0;
  const __u8 *p = (__u8 *)tcp + tcp->doff * 4, *end = data_end;
  if (end - p < 26 || le32(p + 12) != 2013 || p[20] != 0)
    return 0;

  struct command key = {};
  int fields = 0;
  for (p += 25; p < end && *p; fields++) {
    __u8 type = *p++;
    const char *name = (const char *)p;
    const __u8 *nul = __builtin_memchr(p, 0, end - p);
    if (!nul)
      return 1;
    p = nul + 1;
    long size = value_size(type, p, end - p);
    if (size < 0 || size > end - p)
      return 1;
    if (fields == 0)
      __builtin_strncpy(key.name, name, sizeof(key.name) - 1);
    else if (type == 0x02 && !__builtin_strcmp(name, "$db") &&
             size - 4 <= (long)sizeof(key.database))
      __builtin_memcpy(key.database, p + 4, size - 4);
    p += size;
  }
  __u64 one = 1, *count = bpf_map_lookup_elem(&commands, &key);
  if (count)
    ++*count;
  else
    bpf_map_update_elem(&commands, &key, &one, BPF_NOEXIST);
  __u32 result = fields;
  for (unsigned i = 0; i < sizeof(key); i++)
    result = result * 31 + ((__u8 *)&key)[i];
  return result & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
