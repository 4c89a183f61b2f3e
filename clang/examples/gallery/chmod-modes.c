// Applies the octal or symbolic mode of a chmod command to a file mode and flags the dangerous bits that it adds.
// packet: 02000000000102000000000288b5a4011200752b78732c673d752d772c6f2d722c2b5800
// returns: 8391145

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define SET_ID 06000
#define WORLD_WRITE 00002

struct change {
  __u16 mode;
  __u16 umask;
  char text[];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 4096);
  __type(key, __u32);
  __type(value, __u64);
} risky_modes SEC(".maps");

static unsigned who_bits(char c) {
  switch (c) {
  case 'u':
    return 04700;
  case 'g':
    return 02070;
  case 'o':
    return 01007;
  case 'a':
    return 07777;
  default:
    return 0;
  }
}

static int permission_bits(char c, unsigned mode) {
  switch (c) {
  case 'r':
    return 0444;
  case 'w':
    return 0222;
  case 'x':
    return 0111;
  case 'X':
    return mode & 0111 ? 0111 : 0;
  case 's':
    return SET_ID;
  case 't':
    return 01000;
  case 'u':
    return (mode >> 6 & 7) * 0111;
  case 'g':
    return (mode >> 3 & 7) * 0111;
  case 'o':
    return (mode & 7) * 0111;
  default:
    return -1;
  }
}

static int apply(const char *p, const char *end, unsigned mode,
                 unsigned umask) {
  if (p < end && *p >= '0' && *p <= '7') {
    for (mode = 0; p < end && *p; p++) {
      if (*p < '0' || *p > '7' || mode > 0777)
        return -1;
      mode = mode * 8 + *p - '0';
    }
    return mode;
  }
  for (;;) {
    unsigned who = 0;
    while (p < end && who_bits(*p))
      who |= who_bits(*p++);
    unsigned affected = who ? who : 07777 & ~umask;
    do {
      if (p == end || (*p != '+' && *p != '-' && *p != '='))
        return -1;
      char operation = *p++;
      unsigned bits = 0;
      for (int more; p < end && (more = permission_bits(*p, mode)) >= 0; p++)
        bits |= more;
      bits &= affected;
      if (operation == '=')
        mode &= who ? ~who : 0;
      mode = operation == '-' ? mode & ~bits : mode | bits;
    } while (p < end && *p && *p != ',');
    if (p == end || !*p++)
      return mode;
  }
}

SEC("xdp")
int chmod_modes(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct change *change = data + ETH_HLEN;
  if ((void *)(change + 1) > data_end)
    return 0;
  int result =
      apply(change->text, data_end, change->mode & 07777, change->umask);
  if (result < 0)
    return 1;
  __u32 mode = result, gained = mode & ~change->mode & (SET_ID | WORLD_WRITE);
  if (gained) {
    __u64 one = 1, *seen = bpf_map_lookup_elem(&risky_modes, &mode);
    if (seen)
      __sync_fetch_and_add(seen, 1);
    else
      bpf_map_update_elem(&risky_modes, &mode, &one, BPF_NOEXIST);
  }
  return gained << 12 | mode;
}

char LICENSE[] SEC("license") = "GPL";
