// Checks TCP state changes for legality and times how long sockets wait to be closed.
// packet: 02000000000102000000000288b50000000001000000070200001e00000001000000020100002800000002000000070300002d0000000200000003010000f40100000100000001080000bc02000002000000010900009411000001000000080900009e1100000100000009070000
// returns: 1024001

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

enum {
  ESTABLISHED = 1,
  SYN_SENT,
  SYN_RECV,
  FIN_WAIT1,
  FIN_WAIT2,
  TIME_WAIT,
  CLOSED,
  CLOSE_WAIT,
  LAST_ACK,
  LISTEN,
  CLOSING,
  STATES
};
#define TO(state) (1 << (state))

static const __u16 legal[STATES] = {
    [CLOSED] = TO(SYN_SENT) | TO(SYN_RECV) | TO(LISTEN),
    [SYN_SENT] = TO(ESTABLISHED) | TO(SYN_RECV),
    [SYN_RECV] = TO(ESTABLISHED) | TO(FIN_WAIT1),
    [ESTABLISHED] = TO(FIN_WAIT1) | TO(CLOSE_WAIT),
    [FIN_WAIT1] = TO(FIN_WAIT2) | TO(CLOSING),
    [FIN_WAIT2] = TO(TIME_WAIT),
    [CLOSING] = TO(TIME_WAIT),
    [CLOSE_WAIT] = TO(LAST_ACK)};

struct change {
  __u32 time, socket;
  __u8 from, to;
};

struct life {
  __u32 since, spent[STATES];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 16384);
  __type(key, __u32);
  __type(value, struct life);
} lives SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 65536);
} finished SEC(".maps");

SEC("xdp")
int socket_lifetimes(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u32 illegal = 0, lingered = 0;
  for (struct change *c = data + ETH_HLEN; (void *)(c + 1) <= data_end; c++) {
    if (c->from >= STATES || c->to >= STATES)
      return 1;
    if (c->to != CLOSED && !(legal[c->from] & TO(c->to)))
      illegal++;
    __u32 socket = c->socket;
    struct life *l = bpf_map_lookup_elem(&lives, &socket);
    if (!l) {
      struct life fresh = {c->time};
      if (c->to != CLOSED)
        bpf_map_update_elem(&lives, &socket, &fresh, BPF_ANY);
      continue;
    }
    l->spent[c->from] += c->time - l->since;
    l->since = c->time;
    if (c->to != CLOSED)
      continue;
    int longest = 1;
    for (int s = 2; s < STATES; s++)
      if (l->spent[s] > l->spent[longest])
        longest = s;
    if (longest == CLOSE_WAIT) {
      lingered += l->spent[longest];
      bpf_ringbuf_output(&finished, l, sizeof(*l), 0);
    }
    bpf_map_delete_elem(&lives, &socket);
  }
  return (lingered << 8 | illegal) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
