// Every kind of access to an arena is accepted, and reaches the right bytes.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --kernel 6.12 --returns 1
// RUN: %bpf-cc -mcpu=v4 -O0 %s | kernel-run --kernel 6.12 --returns 1

#define ARENA __attribute__((address_space(1)))
#define PROGRAM __attribute__((section("syscall"))) int

struct {
  int (*type)[33];
  int (*map_flags)[1024];
  int (*max_entries)[1];
  enum { AT = 1ull << 44 } map_extra;
} arena __attribute__((section(".maps")));

struct node {
  struct node ARENA *next;
  long values[7];
};

struct node ARENA nodes[2];
unsigned char ARENA bytes[64];
volatile int length = 20;

PROGRAM accesses(void *context) {
  nodes[0].next = &nodes[1];
  struct node ARENA *volatile head = nodes;
  head->next->values[length & 3] = 5;
  __sync_fetch_and_add(&nodes[1].values[0], 2);
  return nodes[1].values[0] == 7;
}

PROGRAM copies(void *context) {
  struct node ARENA *volatile from = &nodes[0];
  struct node ARENA *volatile to = &nodes[1];
  from->values[6] = 9;
  *to = *from;
  struct node local = *(struct node *)to;
  return local.values[6] == 9;
}

PROGRAM variable_lengths(void *context) {
  unsigned char *p = (unsigned char *)bytes;
  __builtin_memset(p, 3, length & 31);
  __builtin_memmove(p + 10, p, length & 31);
  return bytes[29] == 3 && bytes[30] == 0;
}

char LICENSE[] __attribute__((section("license"))) = "GPL";
