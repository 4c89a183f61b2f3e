// Every kind of access to an arena is accepted, and reaches the right bytes.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 6.9 --returns 1
// RUN: %bpf-cc -mcpu=v4 -O0 %s | kernel-run --from 6.9 --returns 1

#define ARENA __attribute__((address_space(1)))
#define PROGRAM __attribute__((section("syscall"))) int

struct {
  int (*type)[33];
  int (*map_flags)[1024];
  int (*max_entries)[1];
  // The address in user space.
  int (*map_extra)[1 << 20];
} arena __attribute__((section(".maps")));

extern void ARENA *bpf_arena_alloc_pages(void *map, void ARENA *address,
                                         unsigned pages, int node,
                                         unsigned long long flags)
    __attribute__((section(".ksyms")));
#define ALLOCATE() bpf_arena_alloc_pages(&arena, 0, 1, -1, 0)

struct node {
  struct node ARENA *next;
  long values[7];
};

volatile int length = 20;

PROGRAM accesses(void *context) {
  struct node ARENA *nodes = ALLOCATE();
  nodes[0].next = &nodes[1];
  struct node ARENA *volatile head = nodes;
  head->next->values[length & 3] = 5;
  __sync_fetch_and_add(&nodes[1].values[0], 2);
  return nodes[1].values[0] == 7 && (long)head->next >> 20 == 1;
}

PROGRAM copies(void *context) {
  struct node ARENA *volatile from = ALLOCATE();
  struct node ARENA *volatile to = from + 1;
  from->values[6] = 9;
  *to = *from;
  struct node local = *(struct node *)to;
  return local.values[6] == 9;
}

PROGRAM variable_lengths(void *context) {
  unsigned char ARENA *bytes = ALLOCATE();
  unsigned char *p = (unsigned char *)bytes;
  __builtin_memset(p, 3, length & 31);
  __builtin_memmove(p + 10, p, length & 31);
  return bytes[29] == 3 && bytes[30] == 0;
}

char LICENSE[] __attribute__((section("license"))) = "GPL";
