// Delivers replicated updates in causal order, parking those that come too early.
// packet: 02000000000102000000000288b501000000010000000100000000000000000000000200000001000000010000000100000000000000000000000100000000000000000000000000000000000000010000000000000000000000000000000300000000000000000000000000000002000000
// returns: 769
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define NODES 4
#define PARKING 8

struct update {
  __u32 sender, clock[NODES];
};
enum readiness { READY, EARLY, STALE };
__u32 local[NODES];
struct update parked[PARKING];
bool occupied[PARKING];

static enum readiness check(const struct update *u) {
  if (u->sender >= NODES || u->clock[u->sender] <= local[u->sender])
    return STALE;
  for (__u32 n = 0; n < NODES; n++)
    if (u->clock[n] > local[n] + (n == u->sender))
      return EARLY;
  return READY;
}

static __u32 drain(void) {
  __u32 delivered = 0;
  bool progress;
  do {
    progress = false;
    for (int i = 0; i < PARKING; i++) {
      if (!occupied[i])
        continue;
      struct update u = parked[i];
      enum readiness r = check(&u);
      if (r == EARLY)
        continue;
      occupied[i] = false;
      if (r == READY) {
        local[u.sender]++;
        delivered++;
        progress = true;
      }
    }
  } while (progress);
  return delivered;
}

SEC("xdp")
int vector_clocks(struct xdp_md *ctx) {
  __u32 delivered = 0, stale = 0;
  struct update u;
  for (int n = 0; n < 8 && !bpf_xdp_load_bytes(ctx, ETH_HLEN + n * sizeof(u),
                                               &u, sizeof(u));
       n++) {
    switch (check(&u)) {
    case STALE:
      stale++;
      break;
    case READY:
      local[u.sender]++;
      delivered += 1 + drain();
      break;
    case EARLY:
      for (int i = 0; i < PARKING; i++)
        if (!occupied[i]) {
          parked[i] = u;
          occupied[i] = true;
          break;
        }
      break;
    }
  }
  return delivered << 8 | stale;
}

char LICENSE[] SEC("license") = "GPL";
