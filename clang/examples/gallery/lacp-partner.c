// Checks that the ports of a bond all talk to the same LACP partner.
// packet: 020000000001020000000002880901010114800002000000000a0011008000033d000000021480000200000000010009008000023d0000000000000000000000000000000000000000000000
// returns: 517

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define PORTS 8
#define IN_SYNC 0x08
#define COLLECTING 0x10
#define DISTRIBUTING 0x20

struct info {
  __u8 type, length;
  __be16 priority;
  __u8 system[ETH_ALEN];
  __be16 key, port_priority, port;
  __u8 state, reserved[3];
};

struct lacpdu {
  __u8 subtype, version;
  struct info actor, partner;
};

struct member {
  __u8 system[ETH_ALEN];
  __u16 key;
  __u8 state, present;
};
struct member members[PORTS] = {{{2, 0, 0, 0, 0, 10}, 17, 0x3d, 1},
                                {{2, 0, 0, 0, 0, 11}, 17, 0x3d, 1}};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 4096);
} changes SEC(".maps");

static bool forwarding(const struct member *m) {
  __u8 all = IN_SYNC | COLLECTING | DISTRIBUTING;
  return (m->state & all) == all;
}

SEC("xdp")
int lacp_partner(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct lacpdu *pdu = (void *)(eth + 1);
  if ((void *)(pdu + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_SLOW) ||
      pdu->subtype != 1)
    return 0;
  if (pdu->actor.type != 1 || pdu->partner.type != 2 ||
      pdu->actor.length != sizeof(struct info))
    return 1;
  __u16 port = bpf_ntohs(pdu->partner.port);
  if (port >= PORTS)
    return 1;
  struct member now = {.key = bpf_ntohs(pdu->actor.key),
                       .state = pdu->actor.state,
                       .present = 1};
  __builtin_memcpy(now.system, pdu->actor.system, ETH_ALEN);
  if (__builtin_memcmp(&now, &members[port], sizeof(now))) {
    members[port] = now;
    bpf_ringbuf_output(&changes, &now, sizeof(now), 0);
  }

  __u32 usable = 0, miswired = 0;
  for (int i = 0; i < PORTS; i++) {
    struct member *m = &members[i];
    if (!m->present)
      continue;
    if (m->key != now.key || __builtin_memcmp(m->system, now.system, ETH_ALEN))
      miswired |= 1 << i;
    else if (forwarding(m))
      usable |= 1 << i;
  }
  return miswired << 8 | usable;
}

char LICENSE[] SEC("license") = "GPL";
