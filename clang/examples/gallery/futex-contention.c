// Measures how long threads wait on each futex and names the worst one.
// packet: 02000000000102000000000288b5640000000000000000700000000000000100000000000000780000000000000000700000000000000200000000000000820000000000000000800000000000000300000000000000900100000000000000000000000000000100000001000000c20100000000000000000000000000000300000001000000840300000000000000000000000000000200000001000000
// returns: 276482

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct event {
  __u64 time, address;
  __u32 tid, is_exit;
};

struct wait {
  __u64 since, address;
};

struct futex {
  __u64 waited;
  __u32 waiters, peak;
};

struct worst {
  __u64 waited;
  __u32 peak;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 8192);
  __type(key, __u32);
  __type(value, struct wait);
} waits SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, __u64);
  __type(value, struct futex);
} futexes SEC(".maps");

static void on_enter(const struct event *e) {
  struct wait w = {e->time, e->address};
  __u32 tid = e->tid;
  if (bpf_map_update_elem(&waits, &tid, &w, BPF_NOEXIST))
    return;
  struct futex zero = {};
  bpf_map_update_elem(&futexes, &w.address, &zero, BPF_NOEXIST);
  struct futex *f = bpf_map_lookup_elem(&futexes, &w.address);
  if (f && ++f->waiters > f->peak)
    f->peak = f->waiters;
}

static void on_leave(const struct event *e) {
  __u32 tid = e->tid;
  struct wait *w = bpf_map_lookup_elem(&waits, &tid);
  if (!w)
    return;
  struct futex *f = bpf_map_lookup_elem(&futexes, &w->address);
  if (f) {
    f->waited += e->time - w->since;
    f->waiters--;
  }
  bpf_map_delete_elem(&waits, &tid);
}

static long compare(void *map, __u64 *address, struct futex *f,
                    struct worst *worst) {
  if (f->waited > worst->waited)
    *worst = (struct worst){f->waited, f->peak};
  return 0;
}

SEC("xdp")
int futex_contention(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  for (struct event *e = data + ETH_HLEN; (void *)(e + 1) <= data_end; e++) {
    if (e->is_exit)
      on_leave(e);
    else
      on_enter(e);
  }
  struct worst worst = {};
  bpf_for_each_map_elem(&futexes, compare, &worst, 0);
  return (worst.waited << 8 | worst.peak) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
