// Finds the window in which garbage collection left a program the least time to run.
// packet: 02000000000102000000000288b5e8030000b0040000881300000c17000064190000401f000028230000e425000030750000c0760000187900007c790000
// returns: 384038

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define KEPT 32

struct pause {
  __u32 start, end;
};

struct log {
  __u32 next, count;
  struct pause pauses[KEPT];
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct log);
} logs SEC(".maps");

__u32 window = 5000;

static const struct pause *recent(const struct log *log, __u32 back) {
  return &log->pauses[(log->next - 1 - back) % KEPT];
}

// The time paused in the window that ends with the newest pause.
static __u64 paused(const struct log *log, __u32 span) {
  __u32 end = recent(log, 0)->end, from = end > span ? end - span : 0;
  __u64 sum = 0;
  for (__u32 i = 0; i < log->count && i < KEPT; i++) {
    const struct pause *p = recent(log, i);
    if (p->end <= from)
      break;
    sum += p->end - (p->start > from ? p->start : from);
  }
  return sum;
}

SEC("tc")
int gc_pauses(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  __u32 key = 0, span = window, longest = 0;
  __u64 worst = 0;
  struct log *log = bpf_map_lookup_elem(&logs, &key);
  if (!log || !span)
    return 0;
  for (struct pause *p = data + ETH_HLEN; (void *)(p + 1) <= data_end; p++) {
    if (p->end < p->start || (log->count && p->start < recent(log, 0)->end))
      continue;
    log->pauses[log->next++ % KEPT] = *p;
    if (log->count < KEPT)
      log->count++;
    __u64 sum = paused(log, span);
    if (sum > worst)
      worst = sum;
    if (p->end - p->start > longest)
      longest = p->end - p->start;
  }
  return (longest << 8 | (100 - worst * 100 / span)) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
