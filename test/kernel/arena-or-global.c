// Each choice of address gets an access of its own, and the arena's its cast.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 6.9 --libbpf current --returns 42

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#define __arena __attribute__((address_space(1)))
enum { MAP_TYPE_ARENA = 33 };

struct {
  __uint(type, MAP_TYPE_ARENA);
  __uint(map_flags, BPF_F_MMAPABLE);
  __uint(max_entries, 1);
} arena SEC(".maps");

void __arena *bpf_arena_alloc_pages(void *map, void __arena *address,
                                    __u32 pages, int node, __u64 flags) __ksym;

const volatile int uses_arena = 1;
int fallback;

SEC("syscall") int choose(void *ctx) {
  int __arena *page = bpf_arena_alloc_pages(&arena, 0, 1, -1, 0);
  volatile int *p = uses_arena ? (int *)page : &fallback;
  *p = 42;
  return *p;
}

char LICENSE[] SEC("license") = "GPL";
