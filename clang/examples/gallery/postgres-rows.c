// Builds a histogram of column sizes from the rows that PostgreSQL returns, and reads the row count of the command.
// packet: 0200000000010200000000020800450000891234400040063bffc0000201c63364071538a028102030400000004d501820000aff000044000000190003000000013100000006776964676574ffffffff440000003200030000000232320000001a61206d756368206c6f6e6765722070726f64756374206e616d6500000004392e3939430000000d53454c4543542032005a0000000549
// returns: 131111

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define BUCKETS 12

struct statistics {
  __u64 sizes[BUCKETS];
  __u64 nulls;
  __u64 rows;
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct statistics);
} statistics SEC(".maps");

static __u32 be32(const __u8 *p) {
  return (__u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

// Returns the bytes of data in the row, or -1 if it is malformed.
static int measure_row(struct statistics *stats, const __u8 *row, __u32 size) {
  if (size < 2)
    return -1;
  __u32 at = 2, bytes = 0;
  for (int columns = row[0] << 8 | row[1]; columns > 0; columns--) {
    if (size - at < 4)
      return -1;
    __u32 length = be32(row + at);
    at += 4;
    if (length == 0xffffffff) {
      stats->nulls++;
      continue;
    }
    if (length > size - at)
      return -1;
    int bucket = 0;
    while (bucket < BUCKETS - 1 && length >> bucket)
      bucket++;
    stats->sizes[bucket]++;
    at += length;
    bytes += length;
  }
  return bytes;
}

static __u32 trailing_number(const __u8 *tag, __u32 size) {
  __u32 value = 0, scale = 1;
  for (int i = (int)size - 2; i >= 0 && tag[i] >= '0' && tag[i] <= '9'; i--) {
    value += (tag[i] - '0') * scale;
    scale *= 10;
  }
  return value;
}

SEC("tc")
int postgres_rows(struct __sk_buff *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > data_end || tcp->doff < 5 ||
      tcp->source != bpf_htons(5432))
    return 0;
  void *payload = (void *)tcp + tcp->doff * 4;
  if (payload > data_end)
    return 0;
  __u32 zero = 0, bytes = 0, rows = 0;
  struct statistics *stats = bpf_map_lookup_elem(&statistics, &zero);
  if (!stats)
    return 0;
  const __u8 *p = payload;
  __u32 left = data_end - payload;
  while (left >= 5) {
    __u32 length = be32(p + 1);
    if (length < 4 || length >= left)
      break;
    if (*p == 'D') {
      int size = measure_row(stats, p + 5, length - 4);
      if (size < 0)
        return 1;
      bytes += size;
    } else if (*p == 'C') {
      rows += trailing_number(p + 5, length - 4);
    }
    p += length + 1;
    left -= length + 1;
  }
  stats->rows += rows;
  return (rows & 0x7fff) << 16 | (bytes & 0xffff);
}

char LICENSE[] SEC("license") = "GPL";
