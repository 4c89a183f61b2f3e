// Runs the state machine of a BFD session and reports its changes.
// packet: 0200000000010200000000020800450000341234400040113c49c0000201c6336407a0280ec800200000204003180000111100000000000493e00003d09000000000
// returns: 537766577

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

enum { ADMIN_DOWN, DOWN, INIT, UP };

struct bfd {
  __u8 version_diag, state_flags, multiplier, length;
  __be32 mine, yours, min_tx, min_rx, min_echo;
};

struct session {
  __u32 state, remote_id;
  __u64 detect_us;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 256);
  __type(key, __be32);
  __type(value, struct session);
} sessions SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} changes SEC(".maps");

// Indexed by our state, then by the peer's.
static const __u8 next_state[4][4] = {
    [DOWN] = {DOWN, INIT, UP, DOWN},
    [INIT] = {DOWN, INIT, UP, UP},
    [UP] = {DOWN, DOWN, UP, UP},
};

SEC("tc")
int bfd_session(struct __sk_buff *skb) {
  struct iphdr ip;
  struct {
    struct udphdr udp;
    struct bfd bfd;
  } m;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_UDP ||
      bpf_skb_load_bytes(skb, ETH_HLEN + ip.ihl * 4, &m, sizeof(m)))
    return 0;
  if (m.udp.dest != bpf_htons(3784) || m.bfd.version_diag >> 5 != 1 ||
      !m.bfd.multiplier)
    return 0;

  struct session fresh = {.state = DOWN};
  struct session *known = bpf_map_lookup_elem(&sessions, &ip.saddr);
  struct session *s = known ? known : &fresh;
  __u32 old = s->state;
  if (old > UP)
    return 1;
  s->state = next_state[old][m.bfd.state_flags >> 6];
  s->remote_id = bpf_ntohl(m.bfd.mine);
  s->detect_us = (__u64)m.bfd.multiplier * bpf_ntohl(m.bfd.min_tx);
  if (s->state != old)
    bpf_ringbuf_output(&changes, s, sizeof(*s), 0);
  if (!known)
    bpf_map_update_elem(&sessions, &ip.saddr, s, BPF_NOEXIST);
  return (s->state << 28 ^ s->remote_id ^ s->detect_us) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
