// Checks the descriptors and credentials in the control data of a sendmsg call.
// packet: 02000000000102000000000288b5e80300001c0000000000000001000000020000004d000000e8030000e8030000000000001c00000000000000010000000100000005000000090000000c00000000000000
// returns: 6659

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define MAX_PASSED 16
#define ALIGN(n) (((n) + 7) & ~7ULL)

enum { SOCKET_LEVEL = 1, RIGHTS = 1, CREDENTIALS = 2 };

struct control {
  __u64 size;
  int level, type;
};

struct event {
  __u32 uid, count;
  int descriptors[MAX_PASSED];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} events SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 64);
  __type(key, int);
  __type(value, __u8);
} sealed SEC(".maps");

SEC("xdp")
int passed_descriptors(struct xdp_md *ctx) {
  __u64 total = bpf_xdp_get_buff_len(ctx);
  struct event event = {};
  if (bpf_xdp_load_bytes(ctx, ETH_HLEN, &event.uid, 4))
    return 0;
  struct control c;
  for (__u64 at = ETH_HLEN + 4; at + sizeof(c) <= total; at += ALIGN(c.size)) {
    if (bpf_xdp_load_bytes(ctx, at, &c, sizeof(c)) || c.size < sizeof(c) ||
        c.size > total - at)
      return 1;
    __u32 body = at + sizeof(c), size = c.size - sizeof(c);
    if (c.level != SOCKET_LEVEL)
      continue;
    if (c.type == CREDENTIALS) {
      struct {
        __u32 pid, uid, gid;
      } claim;
      if (size != sizeof(claim) ||
          bpf_xdp_load_bytes(ctx, body, &claim, size) ||
          (event.uid && claim.uid != event.uid))
        return 1;
    } else if (c.type == RIGHTS && size) {
      if (size % 4 || event.count + size / 4 > MAX_PASSED ||
          bpf_xdp_load_bytes(ctx, body, event.descriptors + event.count, size))
        return 1;
      event.count += size / 4;
    }
  }
  __u32 sum = 0;
  for (__u32 i = 0; i < event.count; i++) {
    if (event.descriptors[i] < 0 ||
        bpf_map_lookup_elem(&sealed, &event.descriptors[i]))
      return 1;
    sum += event.descriptors[i];
  }
  bpf_ringbuf_output(&events, &event, 8 + 4 * event.count, 0);
  return (sum & 0xffff) << 8 | event.count;
}

char LICENSE[] SEC("license") = "GPL";
