// A jump that arithmetic could replace stays, if an access needs what it shows.
//
// DEFINE: %{cc} = %bpf-cc -mllvm -bpf-verify=off %s
// RUN: %{cc} -mcpu=v2 | kernel-run --from 6.12 --returns 0
// RUN: %{cc} -mcpu=v3 | kernel-run --from 6.12 --returns 0

#include <linux/bpf.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1);
  __type(key, int);
  __type(value, long);
} counts SEC(".maps");

char table[16] SEC(".data.table");
signed char text[8];
__u64 numbers[2], sink;

SEC("tc") int checked_key(void *ctx) {
  __u64 key = numbers[0], index = numbers[1] & 15;
  if (key < 16)
    index ^= key;
  return table[index];
}

#if __BPF_CPU_VERSION__ >= 3
SEC("tc") int hex_digit(void *ctx) {
  signed char digit = text[0];
  int value;
  if (digit >= 'a' && digit <= 'f')
    value = digit - 'a' + 10;
  else if (digit >= '0' && digit <= '9')
    value = digit - '0';
  else
    return 0;
  return table[value];
}

SEC("tc") int before_barrier(void *ctx) {
  short index = numbers[0];
  if (index < 0 || index > 12)
    return 0;
  barrier_var(index);
  return table[index];
}
#endif

SEC("tc") int case_implies_check(void *ctx) {
  __u8 protocol = text[0];
  int key = 0;
  long *count = bpf_map_lookup_elem(&counts, &key);
  if (protocol > 3 && !count)
    return 0;
  sink = bpf_get_prandom_u32();
  switch (protocol) {
  case 6:
  case 17:
  case 33:
  case 58:
    ++*count;
  }
  return 0;
}

SEC("tc") int flag_implies_check(void *ctx) {
  int key = 0;
  long *count = bpf_map_lookup_elem(&counts, &key);
  bool has_slash = false;
#pragma nounroll
  for (int i = 0; i < 8; i++)
    has_slash |= text[i] == '/';
  if (has_slash && !count)
    return 0;
  sink = bpf_get_prandom_u32();
  if (has_slash)
    *count = 1;
  return 0;
}
