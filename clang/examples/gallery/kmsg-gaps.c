// Reads kernel log records, counts the ones that were lost between them and tallies errors by subsystem.
// packet: 02000000000102000000000288b5362c313034312c353134303930302c2d3b657468303a206c696e6b2075700a2053554253595354454d3d6e65740a332c313034322c353134313837372c2d3b492f4f206572726f722c20646576207364610a2053554253595354454d3d626c6f636b0a204445564943453d62383a300a322c313034372c353139303030302c2d2c63616c6c65723d5431323b6a6f75726e616c2061626f727465640a
// returns: 40201

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define LOG_ERR 3

struct subsystem {
  char name[16];
};

struct reader {
  struct __sk_buff *skb;
  __u32 offset;
  __u32 level, errors, tagged;
  __u64 expected, lost;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 128);
  __type(key, struct subsystem);
  __type(value, __u64);
} errors SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, __u64);
} next_sequence SEC(".maps");

static void tally(const char *name, __u32 size) {
  struct subsystem key = {};
  for (__u32 i = 0; i < size && i < sizeof(key.name) - 1; i++)
    key.name[i] = name[i];
  __u64 one = 1, *seen = bpf_map_lookup_elem(&errors, &key);
  if (seen)
    __sync_fetch_and_add(seen, 1);
  else
    bpf_map_update_elem(&errors, &key, &one, BPF_NOEXIST);
}

static long read_line(__u32 index, void *context) {
  struct reader *r = context;
  char line[128];
  if (r->offset >= r->skb->len)
    return 1;
  __u32 size = r->skb->len - r->offset, length = 0;
  if (size > sizeof(line))
    size = sizeof(line);
  if (bpf_skb_load_bytes(r->skb, r->offset, line, size))
    return 1;
  while (length < size && line[length] != '\n')
    length++;
  r->offset += length + (length < size);

  if (line[0] == ' ') {
    if (r->level <= LOG_ERR && length > 11 &&
        !__builtin_memcmp(line + 1, "SUBSYSTEM=", 10)) {
      tally(line + 11, length - 11);
      r->tagged++;
    }
    return 0;
  }
  // The priority, the sequence number and the time come first.
  __u64 numbers[3] = {};
  int field = 0;
  for (__u32 i = 0; i < length && field < 3; i++) {
    if (line[i] == ',')
      field++;
    else if (line[i] >= '0' && line[i] <= '9')
      numbers[field] = numbers[field] * 10 + line[i] - '0';
    else
      break;
  }
  if (field < 3)
    return 0;
  r->level = numbers[0] % 8;
  r->errors += r->level <= LOG_ERR;
  if (r->expected && numbers[1] > r->expected)
    r->lost += numbers[1] - r->expected;
  r->expected = numbers[1] + 1;
  return 0;
}

SEC("tc")
int kmsg_gaps(struct __sk_buff *skb) {
  __u32 zero = 0;
  __u64 *next = bpf_map_lookup_elem(&next_sequence, &zero);
  if (!next)
    return 0;
  struct reader r = {
      .skb = skb, .offset = ETH_HLEN, .level = 7, .expected = *next};
  bpf_loop(skb->len, read_line, &r, 0);
  *next = r.expected;
  return r.lost % 10000 * 10000 + r.errors * 100 + r.tagged;
}

char LICENSE[] SEC("license") = "GPL";
