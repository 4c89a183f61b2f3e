// Merges the writes to a file into a short sorted list of dirty byte ranges.
// packet: 02000000000102000000000288b591150000000000000010000000020000000000006400000028230000e80300006400000032000000a00f0000c8000000204e00000a000000f811000094110000
// returns: 98563

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define MAX_RANGES 12
#define MAX_WRITES 16

struct range {
  __u64 start, end;
};

struct file {
  __u32 count;
  struct range ranges[MAX_RANGES];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 256);
  __type(key, __u64);
  __type(value, struct file);
} files SEC(".maps");

static const struct file clean;

static bool add(struct file *f, __u64 start, __u64 end) {
  __u32 count = f->count, first = 0;
  if (count > MAX_RANGES)
    return false;
  while (first < count && f->ranges[first].end < start)
    first++;
  __u32 last = first;
  for (; last < count && f->ranges[last].start <= end; last++) {
    if (f->ranges[last].start < start)
      start = f->ranges[last].start;
    if (f->ranges[last].end > end)
      end = f->ranges[last].end;
  }
  if (first == last && count == MAX_RANGES)
    return false;
  __builtin_memmove(&f->ranges[first + 1], &f->ranges[last],
                    (count - last) * sizeof(struct range));
  f->ranges[first] = (struct range){start, end};
  f->count = count + 1 - (last - first);
  return true;
}

SEC("tc")
int dirty_ranges(struct __sk_buff *skb) {
  __u64 inode;
  if (bpf_skb_load_bytes(skb, ETH_HLEN, &inode, sizeof(inode)))
    return 0;
  bpf_map_update_elem(&files, &inode, &clean, BPF_NOEXIST);
  struct file *f = bpf_map_lookup_elem(&files, &inode);
  if (!f)
    return 0;
  for (int i = 0; i < MAX_WRITES; i++) {
    struct {
      __u32 offset, size;
    } w;
    if (bpf_skb_load_bytes(skb, ETH_HLEN + 8 + i * sizeof(w), &w, sizeof(w)))
      break;
    if (w.size && !add(f, w.offset, (__u64)w.offset + w.size))
      return 1;
  }
  __u64 dirty = 0;
  for (__u32 i = 0; i < f->count && i < MAX_RANGES; i++)
    dirty += f->ranges[i].end - f->ranges[i].start;
  return (dirty << 4 | f->count) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
