// Counts D-Bus method calls by member and refuses those that stop the machine.
// packet: 02000000000102000000000288b56c01000100000000090000006700000001016f00170000002f6f72672f667265656465736b746f702f6c6f67696e3100020173001e0000006f72672e667265656465736b746f702e6c6f67696e312e4d616e616765720000030173000c0000004c69737453657373696f6e730000000008016700016200
// returns: 69132

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct member {
  char name[32];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 256);
  __type(key, struct member);
  __type(value, __u64);
} calls SEC(".maps");

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

static __u32 le32(const __u8 *p) {
  return p[0] | p[1] << 8 | p[2] << 16 | (__u32)p[3] << 24;
}

static int same(const char *a, const char *b) {
  while (*a && *a == *b)
    a++, b++;
  return *a == *b;
}

SEC("xdp")
int dbus_calls(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u8 *p = data + ETH_HLEN;
  if (p >= end)
    return 0;

  if (end - p < 16 || (p[0] != 'l' && p[0] != 'B') || p[1] != 1)
    return 0;
  int little = p[0] == 'l';
  __u32 fields = little ? le32(p + 12) : be32(p + 12);
  if (fields > end - p - 16)
    return 1;
  __u32 stop = 16 + fields, present = 0, letters = 0;
  struct member member = {};
  for (__u32 at = 16; at < stop; at = (at + 7) & ~7) {
    if (stop - at < 6 || p[at + 1] != 1)
      return 1;
    __u8 code = p[at], type = p[at + 2];
    at += 4;
    if (code < 16)
      present |= 1 << code;
    if (type == 'g') {
      at += p[at] + 2;
      continue;
    }
    if (stop - at < 4)
      return 1;
    __u32 size = little ? le32(p + at) : be32(p + at);
    at += 4;
    if (type == 'u')
      continue;
    if ((type != 's' && type != 'o') || size >= stop - at)
      return 1;
    if (code == 3) {
      if (letters)
        return 1;
      for (; letters < size && letters < sizeof(member.name) - 1; letters++)
        member.name[letters] = p[at + letters];
    }
    at += size + 1;
  }
  if (!letters || same(member.name, "PowerOff") || same(member.name, "Reboot"))
    return 1;
  __u64 one = 1, *count = bpf_map_lookup_elem(&calls, &member);
  if (count)
    __sync_fetch_and_add(count, 1);
  else
    bpf_map_update_elem(&calls, &member, &one, BPF_NOEXIST);
  return present << 8 | letters;
}

char LICENSE[] SEC("license") = "GPL";
