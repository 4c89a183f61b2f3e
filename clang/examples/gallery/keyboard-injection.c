// Tells a keystroke injector from a typist by the rhythm of a USB keyboard's reports.
// packet: 02000000000102000000000288b5e80300000000060000000000f10300000000061800000000f803000000001500000000000104000000000f00000000000804000000002c00000000001104000000000b0000000000180400000000170000000000210400000000000000000000280400000000170000000000310400000000130000000000
// returns: 589829

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define KEYS 6
#define GAPS 8

struct report {
  __u32 milliseconds;
  __u8 modifiers, reserved, keys[KEYS];
};

struct keyboard {
  __u8 down[KEYS];
  __u32 last, presses;
  __u16 gaps[GAPS];
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct keyboard);
} keyboards SEC(".maps");

static bool was_down(const struct keyboard *k, __u8 key) {
  for (int i = 0; i < KEYS; i++)
    if (k->down[i] == key)
      return true;
  return false;
}

static __u32 square_root(__u64 n) {
  __u32 root = 0;
  for (__u32 bit = 1 << 15; bit; bit >>= 1)
    if ((__u64)(root | bit) * (root | bit) <= n)
      root |= bit;
  return root;
}

SEC("xdp")
int keyboard_injection(struct xdp_md *ctx) {
  __u32 key = 0;
  struct keyboard *k = bpf_map_lookup_elem(&keyboards, &key);
  struct report r;
  if (!k)
    return 0;
  for (__u32 at = ETH_HLEN; !bpf_xdp_load_bytes(ctx, at, &r, sizeof(r));
       at += sizeof(r)) {
    for (int i = 0; i < KEYS; i++) {
      if (r.keys[i] < 4 || was_down(k, r.keys[i]))
        continue;
      __u32 gap = r.milliseconds - k->last;
      k->gaps[k->presses++ % GAPS] = gap > 5000 ? 5000 : gap;
      k->last = r.milliseconds;
    }
    __builtin_memcpy(k->down, r.keys, KEYS);
  }
  if (k->presses <= GAPS)
    return 1;
  __u64 sum = 0, squares = 0;
  for (int i = 0; i < GAPS; i++) {
    sum += k->gaps[i];
    squares += (__u64)k->gaps[i] * k->gaps[i];
  }
  __u32 mean = sum / GAPS,
        spread = square_root((GAPS * squares - sum * sum) / (GAPS * GAPS));
  bool machine = mean < 25 || spread * 10 < mean;
  return (mean & 0x3fff) << 16 | (spread & 0x7fff) << 1 | machine;
}

char LICENSE[] SEC("license") = "GPL";
