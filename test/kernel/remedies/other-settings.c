// What helps with the settings in the object must not lose the program with
// others. Here the loader asks for 2^20 rounds, four more turns and a limit of 20.
//
// RUN: %bpf-cc %s > %t.o
// RUN: printf '\0\0\20\0\4\0\20\0\24\0\0\0' > %t.rodata
// RUN: llvm-objcopy --update-section .rodata=%t.rodata %t.o
// RUN: kernel-run --from 6.1 --program filled --returns 20 %t.o
// RUN: kernel-run --from 6.12 --returns 20 %t.o

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

const volatile __u32 rounds = 4, turns = 0, limit = 0;
volatile __u32 wanted = 7, total;

static long add(__u32 index, void *unused) {
  total += index;
  return 0;
}

// The buffer must be cleared for early releases of Linux 6.1.
SEC("xdp") int filled(struct xdp_md *ctx) {
  __u8 bytes[16];
  bpf_loop(rounds, add, 0, 0);
  return bpf_xdp_load_bytes(ctx, 20, bytes, (wanted & 15) + 1) ? 1 : bytes[0];
}

__u32 load[1024];

// A known remainder would keep the paths with different counts apart.
SEC("xdp") int counted(void *ctx) {
  __u32 busy = 0;
  for (__u32 i = 0; i < rounds && i < 1024; i++)
    if (load[i] > 100) {
      busy++;
      total = bpf_get_prandom_u32();
    }
  if (busy % 3 == 0)
    total = bpf_get_prandom_u32();
  return 20;
}

struct cursor {
  __u32 *at, count;
};

static long turn(__u32 index, struct cursor *ring) {
  load[ring->count] = index;
  if (++ring->count == 16)
    ring->count = 0;
  return 0;
}

// Linux 6.1 would like a plain loop, whose rounds the verifier would count.
SEC("xdp") int wrapped(void *ctx) {
  struct cursor ring = {};
  bpf_loop(turns, turn, &ring, 0);
  return ring.count + 16;
}

static long append(__u32 index, struct cursor *end) {
  if (end->count >= limit)
    return 1;
  *end->at++ = index;
  end->count++;
  return 0;
}

// It would like the count forgotten, which is all that bounds the pointer.
SEC("xdp") int limited(void *ctx) {
  struct cursor end = {load};
  bpf_loop(2000, append, &end, 0);
  return end.count;
}

char LICENSE[] SEC("license") = "GPL";
