// The kernel narrows an addition that ever sees an arena's pointer, though only
// assembly has the cast. So the two arms must keep their own.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 6.9 --libbpf current --returns 5

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

enum { MAP_TYPE_ARENA = 33 };

struct {
  __uint(type, MAP_TYPE_ARENA);
  __uint(map_flags, BPF_F_MMAPABLE);
  __uint(max_entries, 1);
} arena SEC(".maps");

void *bpf_arena_alloc_pages(void *map, void *address, __u32 pages, int node,
                            __u64 flags) __ksym;

volatile __u64 uses_arena, clock = 0x500000000, calls, rounds;
char *next;
__u64 deadline;

SEC("syscall") int add(void *ctx) {
  char *page = bpf_arena_alloc_pages(&arena, 0, 1, -1, 0);
  if (uses_arena) {
    asm volatile("%0 = addr_space_cast(%0, 0, 1)" : "+r"(page));
    next = page + 64;
    calls++, rounds++;
  } else {
    deadline = clock + 64;
    calls++, rounds++;
  }
  return *(volatile __u64 *)&deadline >> 32;
}

char LICENSE[] SEC("license") = "GPL";
