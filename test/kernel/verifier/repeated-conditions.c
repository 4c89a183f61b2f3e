// A null check stands behind a condition, and the access behind the same again.
//
// No remedy may help, since a large program often gets none.
// DEFINE: %{cc} = %bpf-cc -mllvm -bpf-verify=off
// RUN: %{cc} -mcpu=v2 %s | kernel-run --returns 7
// RUN: %{cc} -mcpu=v3 %s | kernel-run --returns 7

#include <linux/bpf.h>
#include <stdbool.h>
#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1);
  __type(key, int);
  __type(value, long);
} counts SEC(".maps");

int key, protocol = 1, noise;
volatile int port = 100;

// The verifier does not remember that a number is not 6.
SEC("xdp") int equalities(void *ctx) {
  long *count = bpf_map_lookup_elem(&counts, &key);
  int number = protocol;
  bool has_ports = number == 6 || number == 17;
  if (has_ports && !count)
    return 0;
  noise = number + bpf_get_prandom_u32();
  if (has_ports)
    ++*count;
  return 7;
}

SEC("xdp") int narrow(void *ctx) {
  long *count = bpf_map_lookup_elem(&counts, &key);
  short number = port;
  if (number <= 12 && number >= 0 && !count)
    return 0;
  noise = bpf_get_prandom_u32();
  if (number <= 12 && number >= 0)
    ++*count;
  return 7;
}

char LICENSE[] SEC("license") = "GPL";
