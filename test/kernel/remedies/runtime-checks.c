// What is not proved stays rejected, unless it is checked at run time.
//
// RUN: %bpf-cc %s 2>%t.err | kernel-run --from 6.1 --rejected .
// RUN: FileCheck %s --check-prefix=WARNS < %t.err
// WARNS: note: or have it checked at run time, with -mllvm -bpf-runtime-checks
//
// DEFINE: %{run} = %bpf-cc -mllvm -bpf-runtime-checks %s
// RUN: %{run} -DINDEX=3 -DKEY=0 -DLAST=9 | kernel-run --from 6.1 --returns 16
// RUN: %{run} -DINDEX=4 -DKEY=0 -DLAST=9 | kernel-run --from 6.1 --returns 0 | FileCheck %s --check-prefix=INDEX
// RUN: %{run} -DINDEX=3 -DKEY=1 -DLAST=9 | kernel-run --from 6.1 --returns 0 | FileCheck %s --check-prefix=NULL
// RUN: %{run} -DINDEX=3 -DKEY=0 -DLAST=64 | kernel-run --from 6.1 --returns 0 | FileCheck %s --check-prefix=PACKET
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#ifndef INDEX
#define INDEX 0
#define KEY 0
#define LAST 0
#endif

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, __u32);
} counts SEC(".maps");

__u32 table[4] = {1, 3, 5, 7}, place = INDEX, key = KEY, last = LAST;

SEC("xdp") int prog(struct xdp_md *ctx) {
  __u32 wanted = key, *count = bpf_map_lookup_elem(&counts, &wanted);
  // INDEX: stopped at {{.*}}:[[#@LINE+1]]: an access outside its object
  __u32 sum = table[place];
  // NULL: stopped at {{.*}}:[[#@LINE+1]]: an access through a null pointer
  sum += *count;
  // PACKET: stopped at {{.*}}:[[#@LINE+1]]: an access outside its object
  return sum + ((__u8 *)(long)ctx->data)[last];
}
