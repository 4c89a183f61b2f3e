// Enough code that a call is shorter than a copy of it.

#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 4);
  __type(key, __u64);
  __type(value, __u64);
} totals SEC(".maps");

#define ADD_TIME(key)                                                          \
  do {                                                                         \
    __u64 place = key, now = bpf_ktime_get_ns();                               \
    __u64 *total = bpf_map_lookup_elem(&totals, &place);                       \
    if (total)                                                                 \
      *total += now * place + bpf_get_prandom_u32();                           \
    else                                                                       \
      bpf_map_update_elem(&totals, &place, &now, 0);                           \
  } while (0)

#define WORK(key)                                                              \
  do {                                                                         \
    ADD_TIME(key);                                                             \
    ADD_TIME(bpf_get_prandom_u32());                                           \
  } while (0)

char LICENSE[] SEC("license") = "GPL";
