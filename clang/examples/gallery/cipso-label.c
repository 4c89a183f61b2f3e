// Admits a packet only if the clearance of its target dominates the CIPSO security label in its IP options.
// packet: 02000000000102000000000208004a000036123440004011bdbbc0000201c633640701861200000003050c0002002800200009000400a0280009000e00007265706f7274
// returns: 2018

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define OPTION_CIPSO 134
#define DOMAIN 3
#define CATEGORIES 256

struct label {
  __u64 categories[CATEGORIES / 64];
  __u32 level;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 256);
  __type(key, __be32);
  __type(value, struct label);
} clearances SEC(".maps");

static const struct label default_clearance = {{0xffffffffffffULL}, 3};

static __u16 be16(const __u8 *p) { return p[0] << 8 | p[1]; }

static bool add(struct label *label, unsigned category) {
  if (category >= CATEGORIES)
    return false;
  label->categories[category / 64] |= 1ULL << category % 64;
  return true;
}

static bool read_tag(const __u8 *tag, int size, struct label *label) {
  label->level = tag[3];
  switch (tag[0]) {
  case 1: // bitmap
    for (int bit = 0; bit < (size - 4) * 8; bit++)
      if ((tag[4 + bit / 8] & 0x80 >> bit % 8) && !add(label, bit))
        return false;
    return true;
  case 2: // list
    for (int i = 4; i + 2 <= size; i += 2)
      if (!add(label, be16(tag + i)))
        return false;
    return true;
  case 5: // ranges; the last may leave out its lower end
    for (int i = 4; i + 2 <= size; i += 4) {
      unsigned high = be16(tag + i),
               low = i + 4 <= size ? be16(tag + i + 2) : 0;
      for (; low <= high; low++)
        if (!add(label, low))
          return false;
    }
    return true;
  }
  return false;
}

SEC("tc")
int cipso_label(struct __sk_buff *skb) {
  struct iphdr ip;
  __u8 options[40];
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) || ip.ihl <= 5)
    return 0;
  int total = ip.ihl * 4 - sizeof(ip), at = 0;
  if (bpf_skb_load_bytes(skb, ETH_HLEN + sizeof(ip), options, total))
    return 1;
  while (at < total && options[at] != OPTION_CIPSO) {
    if (options[at] == 1)
      at++;
    else if (options[at] && at + 1 < total && options[at + 1] >= 2)
      at += options[at + 1];
    else
      return 0;
  }
  if (at + 10 > total)
    return 0;
  const __u8 *option = options + at;
  struct label label = {};
  if (option[1] > total - at || be16(option + 2) ||
      be16(option + 4) != DOMAIN || option[7] < 4 ||
      option[7] > option[1] - 6 || !read_tag(option + 6, option[7], &label))
    return 1;

  const struct label *clearance = bpf_map_lookup_elem(&clearances, &ip.daddr);
  if (!clearance)
    clearance = &default_clearance;
  if (label.level > clearance->level)
    return 2;
  int count = 0;
  for (int i = 0; i < CATEGORIES / 64; i++) {
    if (label.categories[i] & ~clearance->categories[i])
      return 2;
    count += __builtin_popcountll(label.categories[i]);
  }
  return 1000 * label.level + count + 3;
}

char LICENSE[] SEC("license") = "GPL";
