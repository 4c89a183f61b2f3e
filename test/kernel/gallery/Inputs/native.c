// Runs a gallery program once on a packet given in hex, as the kernel's test
// run does, and prints what it returns.

#include <bpf/bpf_helpers.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

enum { EthernetSize = 14, Headroom = 216, PageSize = 4096 };

struct entry {
  void *Key, *Value;
};

struct map {
  struct map *Next;
  void *Id;
  int Type;
  __u32 Max, KeySize, ValueSize, Count;
  struct entry Entries[];
};

static struct map *Maps;
static char *Head, *Data, *End;

static void *duplicate(const void *From, size_t Size) {
  return Size ? memcpy(malloc(Size), From, Size) : NULL;
}

static int isArray(struct map *M) {
  return M->Type == BPF_MAP_TYPE_ARRAY || M->Type == BPF_MAP_TYPE_PERCPU_ARRAY;
}

static void append(struct map *M, const void *Key, void *Value) {
  M->Entries[M->Count++] = (struct entry){duplicate(Key, M->KeySize), Value};
}

// The value is not freed: a program may still use it, as it may under RCU.
static void erase(struct map *M, struct entry *E) {
  memmove(E, E + 1, (M->Entries + --M->Count - E) * sizeof(*E));
}

struct map *getMap(void *Id, int Type, __u32 Max, __u32 KeySize,
                   __u32 ValueSize) {
  for (struct map *M = Maps; M; M = M->Next)
    if (M->Id == Id)
      return M;
  struct map *M = malloc(sizeof(*M) + Max * sizeof(struct entry));
  *M = (struct map){Maps, Id, Type, Max, KeySize, ValueSize, 0};
  for (__u32 I = 0; isArray(M) && I < Max; ++I)
    append(M, &I, calloc(1, ValueSize));
  return Maps = M;
}

static struct entry *find(struct map *M, const void *Key) {
  if (isArray(M)) {
    __u32 Index = *(const __u32 *)Key;
    return Index < M->Max ? &M->Entries[Index] : NULL;
  }
  for (__u32 I = 0; I < M->Count; ++I)
    if (!memcmp(M->Entries[I].Key, Key, M->KeySize))
      return &M->Entries[I];
  return NULL;
}

void *mapLookup(struct map *M, const void *Key) {
  struct entry *E = find(M, Key);
  return E ? E->Value : NULL;
}

long mapUpdate(struct map *M, const void *Key, const void *Value, __u64 Flags) {
  struct entry *E = find(M, Key);
  if (E && Flags == BPF_NOEXIST)
    return -EEXIST;
  if (E) {
    memmove(E->Value, Value, M->ValueSize);
    return 0;
  }
  if (Flags == BPF_EXIST)
    return -ENOENT;
  if (M->Count == M->Max && M->Type == BPF_MAP_TYPE_LRU_HASH)
    erase(M, M->Entries);
  if (M->Count == M->Max)
    return -E2BIG;
  append(M, Key, duplicate(Value, M->ValueSize));
  return 0;
}

long mapDelete(struct map *M, const void *Key) {
  if (isArray(M))
    return -EINVAL;
  struct entry *E = find(M, Key);
  if (!E)
    return -ENOENT;
  erase(M, E);
  return 0;
}

long mapPush(struct map *M, const void *Value, __u64 Flags) {
  if (M->Count == M->Max && Flags == BPF_EXIST)
    erase(M, M->Entries);
  if (M->Count == M->Max)
    return -E2BIG;
  append(M, NULL, duplicate(Value, M->ValueSize));
  return 0;
}

long mapPop(struct map *M, void *Value) {
  if (!M->Count)
    return -ENOENT;
  struct entry *E =
      &M->Entries[M->Type == BPF_MAP_TYPE_STACK ? M->Count - 1 : 0];
  memcpy(Value, E->Value, M->ValueSize);
  erase(M, E);
  return 0;
}

long mapForEach(struct map *M, void *Callback, void *Context, __u64 Flags) {
  long (*Visit)(void *, void *, void *, void *) = Callback;
  long Visited = 0;
  // The callback may delete its entry, so walk a copy.
  __u32 Count = M->Count;
  struct entry *Copy = duplicate(M->Entries, Count * sizeof(*Copy));
  while (Visited < Count) {
    struct entry *E = &Copy[Visited++];
    if (Visit(M->Id, E->Key, E->Value, Context))
      break;
  }
  free(Copy);
  return Visited;
}

// Nobody reads the rings, and one run does not fill them.
void *bpf_ringbuf_reserve(void *Ring, __u64 Size, __u64 Flags) {
  return malloc(Size);
}

void bpf_ringbuf_submit(void *Record, __u64 Flags) { free(Record); }

void bpf_ringbuf_discard(void *Record, __u64 Flags) { free(Record); }

long bpf_ringbuf_output(void *Ring, void *From, __u64 Size, __u64 Flags) {
  free(duplicate(From, Size));
  return 0;
}

static int inPacket(__u64 Offset, __u64 Size) {
  return Offset + Size <= (__u64)(End - Data);
}

long bpf_xdp_load_bytes(struct xdp_md *C, __u32 Offset, void *To, __u32 Size) {
  if (!inPacket(Offset, Size))
    return -EINVAL;
  memmove(To, Data + Offset, Size);
  return 0;
}

long bpf_xdp_store_bytes(struct xdp_md *C, __u32 Offset, void *From,
                         __u32 Size) {
  if (!inPacket(Offset, Size))
    return -EINVAL;
  memmove(Data + Offset, From, Size);
  return 0;
}

__u64 bpf_xdp_get_buff_len(struct xdp_md *C) { return End - Data; }

long bpf_xdp_adjust_head(struct xdp_md *C, int Delta) {
  if (Delta < Head - Data || Delta > End - Data - EthernetSize)
    return -EINVAL;
  C->data = C->data_meta = (long)(Data += Delta);
  return 0;
}

// Unlike the kernel's, this one only shrinks the packet.
long bpf_xdp_adjust_tail(struct xdp_md *C, int Delta) {
  if (Delta > 0 || End - Data + Delta < EthernetSize)
    return -EINVAL;
  C->data_end = (long)(End += Delta);
  return 0;
}

long bpf_skb_load_bytes(const void *C, __u32 Offset, void *To, __u32 Size) {
  if (!bpf_xdp_load_bytes(NULL, Offset, To, Size))
    return 0;
  memset(To, 0, Size);
  return -EFAULT;
}

long bpf_skb_store_bytes(struct __sk_buff *C, __u32 Offset, const void *From,
                         __u32 Size, __u64 Flags) {
  return bpf_xdp_store_bytes(NULL, Offset, (void *)From, Size) ? -EFAULT : 0;
}

long bpf_skb_pull_data(struct __sk_buff *C, __u32 Size) {
  return inPacket(0, Size) ? 0 : -ENOMEM;
}

long bpf_loop(__u32 Count, void *Callback, void *Context, __u64 Flags) {
  int (*Step)(__u32, void *) = Callback;
  if (Count > 1 << 23)
    return -E2BIG;
  for (__u32 I = 0; I < Count; ++I)
    if (Step(I, Context))
      return I + 1;
  return Count;
}

__u64 bpf_ktime_get_ns(void) {
  struct timespec Now;
  clock_gettime(CLOCK_MONOTONIC, &Now);
  return Now.tv_sec * 1000000000ULL + Now.tv_nsec;
}

__u32 bpf_get_prandom_u32(void) { return arc4random(); }

long bpf_probe_read_kernel(void *To, __u32 Size, const void *From) {
  memmove(To, From, Size);
  return 0;
}

long bpf_probe_read_kernel_str(void *To, __u32 Size, const void *From) {
  if (!Size)
    return 0;
  size_t Length = strnlen(From, Size - 1);
  memmove(To, From, Length);
  ((char *)To)[Length] = 0;
  return Length + 1;
}

long bpf_spin_lock(struct bpf_spin_lock *Lock) { return 0; }

long bpf_spin_unlock(struct bpf_spin_lock *Lock) { return 0; }

// The linker defines the one that names the program's section.
extern int __start_xdp(struct xdp_md *) __attribute__((weak));
extern int __start_tc(struct __sk_buff *) __attribute__((weak));

// The packet ends where an inaccessible page starts, and lies below 4 GB
// because the context's pointers are 32 bits wide.
static int run(const void *Packet, size_t Size) {
  static char *Page;
  if (!Page) {
    Page = mmap(NULL, 2 * PageSize, PROT_NONE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0);
    if (Page == MAP_FAILED ||
        mprotect(Page, PageSize, PROT_READ | PROT_WRITE)) {
      perror("cannot map the packet");
      exit(1);
    }
  }
  End = Page + PageSize;
  Data = memcpy(End - Size, Packet, Size);
  Head = Data - Headroom;
  if (__start_xdp)
    return __start_xdp(&(struct xdp_md){
        .data = (long)Data, .data_meta = (long)Data, .data_end = (long)End});
  return __start_tc(&(struct __sk_buff){.data = (long)Data,
                                        .data_end = (long)End,
                                        .len = Size,
                                        .protocol = *(__u16 *)(Data + 12)});
}

int main(int Argc, char **Argv) {
  unsigned char Packet[600];
  const char *Hex = Argc == 2 ? Argv[1] : "";
  size_t Size = strspn(Hex, "0123456789abcdefABCDEF") / 2;
  if (Hex[2 * Size] || Size < EthernetSize || Size >= sizeof(Packet)) {
    fputs("expected a packet of 14 to 599 bytes, in hex\n", stderr);
    return 2;
  }
  if (!__start_xdp && !__start_tc) {
    fputs("expected a program in section xdp or tc\n", stderr);
    return 2;
  }
  for (size_t I = 0; I < Size; ++I)
    sscanf(Hex + 2 * I, "%2hhx", &Packet[I]);
  printf("%d\n", run(Packet, Size));
  return 0;
}
