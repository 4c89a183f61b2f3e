// Pairs block requests with their completions and keeps statistics for each disk.
// packet: 02000000000102000000000288b5e80300000000000050000000000000000100000008000000dc05000000000000580000000000000001000001400000002823000000000000500000000000000001000100080000008c23000000000000070000000000000002000000100000001ca20000000000005800000000000000010001014000000020cb00000000000007000000000000000200010010000000
// returns: 1222040539

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define DISKS 8

struct record {
  __u64 time, sector;
  __u16 disk;
  __u8 done, write;
  __u32 sectors;
};

struct request {
  __u64 sector, disk;
};

struct stats {
  __u64 count, bytes, slowest, average;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 4096);
  __type(key, struct request);
  __type(value, __u64);
} started SEC(".maps");

struct stats stats[DISKS][2];

struct run {
  struct xdp_md *ctx;
  __u32 completed;
};

static long step(__u32 index, struct run *run) {
  struct record r;
  if (bpf_xdp_load_bytes(run->ctx, ETH_HLEN + index * sizeof(r), &r, sizeof(r)))
    return 1;
  if (r.disk >= DISKS)
    return 0;
  struct request key = {r.sector, r.disk};
  if (!r.done) {
    bpf_map_update_elem(&started, &key, &r.time, BPF_ANY);
    return 0;
  }
  __u64 *since = bpf_map_lookup_elem(&started, &key);
  if (!since)
    return 0;
  __u64 took = r.time - *since;
  bpf_map_delete_elem(&started, &key);

  struct stats *s = &stats[r.disk][r.write != 0];
  s->average = s->count++ ? (s->average * 7 + took) / 8 : took;
  s->bytes += r.sectors * 512ULL;
  if (took > s->slowest)
    s->slowest = took;
  run->completed++;
  return 0;
}

SEC("xdp")
int disk_latency(struct xdp_md *ctx) {
  struct run run = {ctx, 0};
  bpf_loop(64, step, &run, 0);
  __u32 result = run.completed;
  for (int disk = 0; disk < DISKS; disk++)
    for (int write = 0; write < 2; write++) {
      struct stats *s = &stats[disk][write];
      result = result * 31 + s->bytes + s->slowest + s->average;
    }
  return result & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
