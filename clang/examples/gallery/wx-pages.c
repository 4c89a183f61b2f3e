// Reports memory that becomes executable after it was writable.
// packet: 02000000000102000000000288b5050000000300000000000100000000000040000000000000050000000500000000000400000000000010000000000000050000000300000000000200000000000010000000000000050000000500000000200100000000000040000000000000050000000700000000000200000000000010000000000000
// returns: 770

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define PAGE_SHIFT 12
#define HISTORY 16
enum { PROT_WRITE = 2, PROT_EXEC = 4 };

struct protect {
  __u32 pid, prot;
  __u64 start, length;
};

struct pages {
  __u64 first, last;
};

struct history {
  __u32 count;
  struct pages written[HISTORY];
};

static const struct history no_history;

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, __u32);
  __type(value, struct history);
} histories SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 8192);
} alerts SEC(".maps");

static __u64 overlap(struct pages a, struct pages b) {
  __u64 first = a.first > b.first ? a.first : b.first,
        last = a.last < b.last ? a.last : b.last;
  return first <= last ? last - first + 1 : 0;
}

SEC("xdp")
int wx_pages(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  __u64 tainted = 0;
  __u32 reports = 0;
  for (struct protect *e = data + ETH_HLEN; (void *)(e + 1) <= data_end; e++) {
    if (!e->length || e->start + e->length < e->start)
      continue;
    __u32 pid = e->pid;
    bpf_map_update_elem(&histories, &pid, &no_history, BPF_NOEXIST);
    struct history *h = bpf_map_lookup_elem(&histories, &pid);
    if (!h)
      return 0;
    struct pages range = {e->start >> PAGE_SHIFT,
                          (e->start + e->length - 1) >> PAGE_SHIFT};
    if (e->prot & PROT_EXEC) {
      __u64 hit = 0;
      for (__u32 i = 0; i < h->count && i < HISTORY; i++)
        hit += overlap(range, h->written[i]);
      if (hit) {
        struct protect copy = *e;
        bpf_ringbuf_output(&alerts, &copy, sizeof(copy), 0);
        tainted += hit;
        reports++;
      }
    }
    if (e->prot & PROT_WRITE)
      h->written[h->count++ % HISTORY] = range;
  }
  return (tainted << 8 | reports) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
