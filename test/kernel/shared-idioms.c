// For size, probe reads, lookups, fills and copies become functions. They give
// the same results, and a program that may not have calls gets none.
//
// RUN: %bpf-cc %s -o %t.fast.o
// RUN: %bpf-cc -Oz %s -o %t.small.o
// RUN: kernel-run %t.fast.o --returns 1
// RUN: kernel-run %t.small.o --returns 1
// RUN: %bpf-cc -Oz -S %s -o - | FileCheck %s
// RUN: %bpf-cc -S %s -o - | FileCheck %s --check-prefix=FAST

// FAST-NOT: call __bpf

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "GPL";

struct record {
  __u64 words[45];
  __u8 rest[3];
};

#define ARRAY(name)                                                            \
  struct {                                                                     \
    __uint(type, BPF_MAP_TYPE_ARRAY);                                          \
    __uint(max_entries, 4);                                                    \
    __type(key, __u32);                                                        \
    __type(value, struct record);                                              \
  } name SEC(".maps")
ARRAY(records);
ARRAY(others);

struct {
  __uint(type, BPF_MAP_TYPE_PROG_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, __u32);
} programs SEC(".maps");

#define READ(type, address)                                                    \
  ({                                                                           \
    type value = 9;                                                            \
    bpf_probe_read_kernel(&value, sizeof(value), address);                     \
    value;                                                                     \
  })
#define FIND(map, number)                                                      \
  ({                                                                           \
    __u32 key = number;                                                        \
    (struct record *)bpf_map_lookup_elem(&map, &key);                          \
  })

short numbers[] = {-1, 2, -3, 4, -5};
#define SUM                                                                    \
  (READ(short, numbers) + READ(short, numbers + 1) +                           \
   READ(short, numbers + 2) + READ(short, numbers + 3) +                       \
   READ(short, numbers + 4) + READ(short, (void *)0))

// One read of its size is not worth a function.
// CHECK-LABEL:   reads:
// CHECK-COUNT-6: call __bpf_probe_read_u16
// CHECK:         call 113
SEC("tc") int reads(void *ctx) {
  int sum = SUM;
  return sum + READ(__u8, numbers + 1) == -1;
}

// CHECK-LABEL:   lookups:
// CHECK-COUNT-4: call __bpf_lookup_records
// CHECK:         call 1{{$}}
SEC("tc") int lookups(void *ctx) {
  struct record *a = FIND(records, 0), *b = FIND(records, 3),
                *c = FIND(records, 0), *none = FIND(records, 4),
                *other = FIND(others, 0);
  if (!a || !b || !c || !other || none)
    return 0;
  a->words[0] = 1;
  b->words[0] = other->words[0] = 2;
  return c->words[0];
}

// CHECK-LABEL:   chunks:
// CHECK-COUNT-5: call __bpf_fill_64
// CHECK-COUNT-5: call __bpf_copy_64
SEC("tc") int chunks(void *ctx) {
  struct record *from = FIND(records, 1), *to = FIND(others, 1);
  if (!from || !to)
    return 0;
  __builtin_memset(from, 0x11, sizeof(*from) - 6);
  from->words[17] = 5;
  barrier();
  __builtin_memcpy(to, from, sizeof(*to) - 7);
  barrier();
  __u64 sum = 0;
  _Pragma("unroll") for (int i = 0; i < 45; i++) sum += to->words[i];
  return sum == 44 * 0x1111111111111111ULL + 5 && to->rest[0] == 0x11 &&
         !to->rest[1] && from->rest[1] == 0x11 && !from->rest[2];
}

// CHECK-LABEL: passes_on:
// CHECK-NOT:   call __bpf
// CHECK:       .Lfunc_end
SEC("tc") int passes_on(void *ctx) {
  bpf_tail_call(ctx, &programs, 0);
  return SUM == -3;
}
