// Checks the station name in a PROFINET DCP set request and stops a second device from taking it.
// packet: 0200000000010200000000028892fefd0400000000010000002202020017000170726573732d342e6c696e65322e68616c6c2d623100050100020000
// returns: 323

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct station {
  char name[64];
};
struct owner {
  __u8 mac[ETH_ALEN];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 512);
  __type(key, struct station);
  __type(value, struct owner);
} stations SEC(".maps");

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static int is_digit(int c) { return c >= '0' && c <= '9'; }

// Returns the number of labels, or 0 if the name is not allowed.
static int copy_name(struct station *s, const __u8 *name, int size) {
  int labels = 1, run = 0;
  if (size >= (int)sizeof(s->name))
    return 0;
  for (int i = 0; i < size; i++) {
    __u8 c = name[i];
    if (c == '.') {
      if (!run || name[i - 1] == '-')
        return 0;
      labels++;
      run = 0;
    } else if (is_digit(c) || (c >= 'a' && c <= 'z') || (c == '-' && run)) {
      run++;
    } else {
      return 0;
    }
    s->name[i] = c;
  }
  return run && name[size - 1] != '-' ? labels : 0;
}

SEC("xdp")
int profinet_names(struct xdp_md *ctx) {
  struct ethhdr *eth = (void *)(long)ctx->data;
  __u8 *end = (void *)(long)ctx->data_end, *dcp = (__u8 *)(eth + 1);
  if (dcp + 12 > end || eth->h_proto != bpf_htons(0x8892) ||
      be16(dcp) != 0xfefd || dcp[2] != 4)
    return 0;
  int size = be16(dcp + 10), result = 0;
  __u8 *blocks = dcp + 12;
  if (blocks + size > end)
    return 1;
  for (int at = 0; at + 4 <= size;) {
    int length = be16(blocks + at + 2);
    if (length > size - at - 4)
      return 1;
    if (blocks[at] == 2 && blocks[at + 1] == 2 && length > 2) {
      struct station s = {};
      int labels = copy_name(&s, blocks + at + 6, length - 2);
      if (!labels)
        return 2;
      struct owner *owner = bpf_map_lookup_elem(&stations, &s);
      for (int i = 0; owner && i < ETH_ALEN; i++)
        if (owner->mac[i] != eth->h_dest[i])
          return 3;
      bpf_map_update_elem(&stations, &s, eth->h_dest, BPF_ANY);
      result += labels * 100 + length;
    }
    at += 4 + length + length % 2;
  }
  return result;
}

char LICENSE[] SEC("license") = "GPL";
