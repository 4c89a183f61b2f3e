// Lets a substation breaker be operated only after the same command selected it.
// packet: 02000000000102000000000208004500007e1234400040063c0ac0000201c6336407a0280964102030400000004d5018200000000000680e000000002d010600010089130081680e000000002d010600010089130001680e000000002d01060001008a130001680e000000002d01060001008b130080680e000000002d01060001008b130001680443000000
// returns: 66051

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define SELECT 0x80

struct asdu {
  __u8 type, objects, cause, origin;
  __u16 station;
} __attribute__((packed));

struct point {
  __u32 station, address;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 256);
  __type(key, struct point);
  __type(value, __u8);
} selected SEC(".maps");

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

static bool allowed(struct point point, __u8 command) {
  __u8 state = command & 3;
  if (command & SELECT)
    return !bpf_map_update_elem(&selected, &point, &state, BPF_ANY);
  __u8 *chosen = bpf_map_lookup_elem(&selected, &point);
  bool match = chosen && *chosen == state;
  bpf_map_delete_elem(&selected, &point);
  return match;
}

SEC("xdp")
int iec104_commands(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u8 *p = tcp_data(data, data_end, 2404), *end = data_end;
  if (!p)
    return 0;
  __u32 passed = 0, refused = 0, control = 0;
  for (; p + 6 <= end; p += 2 + p[1]) {
    __u32 len = p[1];
    if (p[0] != 0x68 || len < 4 || p + 2 + len > end)
      return 1;
    if (p[2] & 1) {
      control++;
      continue;
    }
    if (len < 4 + sizeof(struct asdu))
      return 1;
    struct asdu *a = (void *)(p + 6);
    __u32 count = a->objects & 127;
    if ((a->type != 45 && a->type != 46) || (a->cause & 63) != 6)
      continue;
    if (4 + sizeof(*a) + 4 * count > len)
      return 1;
    for (__u8 *o = (__u8 *)(a + 1); count--; o += 4) {
      if (allowed((struct point){a->station, o[0] | o[1] << 8 | o[2] << 16},
                  o[3]))
        passed++;
      else
        refused++;
    }
  }
  return control << 16 | refused << 8 | passed;
}

char LICENSE[] SEC("license") = "GPL";
