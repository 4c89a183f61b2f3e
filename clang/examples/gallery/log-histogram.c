// Files request sizes in a log-linear histogram and finds two percentiles.
// packet: 02000000000102000000000288b500000003000000460000038400000040000005dc000005dc00009c400000000c0000014d00002328000005780000000100000200000002010010000000000320
// returns: 33783824

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define SUB_BUCKETS 4
#define BUCKETS (32 * SUB_BUCKETS)

struct histogram {
  __u64 total;
  __u32 bucket[BUCKETS];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct histogram);
} histograms SEC(".maps");

static int bucket_of(__u32 value) {
  int shift = 0;
  while (value >= 2 * SUB_BUCKETS) {
    value >>= 1;
    shift++;
  }
  return shift * SUB_BUCKETS + value;
}

static int percentile(const struct histogram *h, int percent) {
  __u64 wanted = (h->total * percent + 99) / 100, seen = 0;
  int i = 0;
  while (i < BUCKETS - 1 && (seen += h->bucket[i]) < wanted)
    i++;
  return i;
}

SEC("xdp")
int log_histogram(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *end = (void *)(long)ctx->data_end;
  __u32 zero = 0;
  struct histogram *h = bpf_map_lookup_elem(&histograms, &zero);
  if (!h)
    return 0;
  for (__be32 *size = data + ETH_HLEN; (void *)(size + 1) <= end; size++) {
    h->bucket[bucket_of(bpf_ntohl(*size))]++;
    h->total++;
  }
  return (percentile(h, 50) << 20 | percentile(h, 90) << 12) + h->total % 4096;
}

char LICENSE[] SEC("license") = "GPL";
