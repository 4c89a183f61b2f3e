// Counts Thrift calls by method and finds the tenant number among their arguments.
// packet: 0200000000010200000000020800450000701234400040063c18c0000201c6336407a0282382102030400000004d5018200000000000800100010000000767657455736572000000090b0001000000036162630c00020a0001000000000000000502000201000f0003080000000200000001000000020800040000002a00
// returns: 10759

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

enum { STOP = 0, I32 = 8, STRING = 11, STRUCT = 12, LIST = 15 };

struct method {
  char name[32];
};

struct reader {
  const __u8 *p, *end;
  bool failed;
};

static const __u8 fixed_size[16] = {[2] = 1, [3] = 1, [4] = 8,
                                    [6] = 2, [8] = 4, [10] = 8};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 256);
  __type(key, struct method);
  __type(value, __u64);
} calls SEC(".maps");

static void *tcp_data(void *data, void *data_end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = data + sizeof(*eth);
  if ((void *)(ip + 1) > data_end)
    return NULL;
  if (eth->h_proto != bpf_htons(ETH_P_IP) || ip->protocol != IPPROTO_TCP ||
      ip->ihl < 5)
    return NULL;
  struct tcphdr *tcp = (void *)ip + 4 * ip->ihl;
  if ((void *)(tcp + 1) > data_end || bpf_ntohs(tcp->dest) != port)
    return NULL;
  void *body = (void *)tcp + 4 * tcp->doff;
  return body <= data_end ? body : NULL;
}

static const __u8 *take(struct reader *r, __u64 n) {
  if (n > (__u64)(r->end - r->p)) {
    r->failed = true;
    return NULL;
  }
  r->p += n;
  return r->p - n;
}

static __u32 read_int(struct reader *r, int n) {
  const __u8 *p = take(r, n);
  __u32 value = 0;
  for (int i = 0; p && i < n; i++)
    value = value << 8 | p[i];
  return value;
}

SEC("xdp")
int thrift_call(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct reader r = {tcp_data(data, data_end, 9090), data_end};
  if (!r.p || read_int(&r, 4) != 0x80010001)
    return 0;
  struct method m = {};
  __u32 len = read_int(&r, 4), tenant = 0;
  const __u8 *name = take(&r, len);
  if (!name || len >= sizeof(m.name))
    return 1;
  __builtin_memcpy(m.name, name, len);
  take(&r, 4);
  for (int depth = 1; depth && !r.failed;) {
    __u8 type = read_int(&r, 1);
    if (type == STOP) {
      depth--;
      continue;
    }
    __u32 id = read_int(&r, 2);
    if (type == I32 && id == 4 && depth == 1)
      tenant = read_int(&r, 4);
    else if (type == STRUCT)
      depth++;
    else if (type == STRING)
      take(&r, read_int(&r, 4));
    else if (type == LIST) {
      __u64 size = fixed_size[read_int(&r, 1) & 15];
      if (!size)
        return 2;
      take(&r, size * read_int(&r, 4));
    } else if (type < 16 && fixed_size[type])
      take(&r, fixed_size[type]);
    else
      return 2;
  }
  if (r.failed)
    return 1;
  __u64 *old = bpf_map_lookup_elem(&calls, &m), count = old ? *old + 1 : 1;
  bpf_map_update_elem(&calls, &m, &count, BPF_ANY);
  return (tenant << 8 | len) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
