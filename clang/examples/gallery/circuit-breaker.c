// Opens the circuit to an upstream when too many of its recent calls have failed.
// packet: 02000000000102000000000288b50c000000640000000100c800900100000100f701bc0200000100f701e80300000100c800140500000200f701400600000100f7016c0700000100c800980800000100f701c40900000100f701f00a00000100c8001c0c00000100f701480d00000100f701
// returns: 2052

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define WINDOW 10
#define MIN_CALLS 6
#define COOL_DOWN 5

enum state { CLOSED, OPEN, HALF_OPEN };

struct call {
  __u32 milliseconds;
  __u16 upstream, status;
};

struct slot {
  __u32 second;
  __u16 calls, failures;
};

struct breaker {
  enum state state;
  __u32 opened;
  struct slot slots[WINDOW];
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 32);
  __type(key, __u32);
  __type(value, struct breaker);
} breakers SEC(".maps");

static bool allow(struct breaker *b, __u32 now, bool failed) {
  if (b->state == OPEN) {
    if (now - b->opened < COOL_DOWN)
      return false;
    b->state = HALF_OPEN;
  }
  if (b->state == HALF_OPEN) {
    b->state = failed ? OPEN : CLOSED;
    b->opened = now;
    __builtin_memset(b->slots, 0, sizeof(b->slots));
    return true;
  }
  struct slot *s = &b->slots[now % WINDOW];
  if (s->second != now)
    *s = (struct slot){now};
  s->calls++;
  s->failures += failed;

  __u32 calls = 0, failures = 0;
  for (int i = 0; i < WINDOW; i++)
    if (now - b->slots[i].second < WINDOW) {
      calls += b->slots[i].calls;
      failures += b->slots[i].failures;
    }
  if (calls >= MIN_CALLS && failures * 2 > calls) {
    b->state = OPEN;
    b->opened = now;
  }
  return true;
}

SEC("tc")
int circuit_breaker(struct __sk_buff *skb) {
  __u32 count, allowed = 0, refused = 0;
  if (bpf_skb_load_bytes(skb, ETH_HLEN, &count, sizeof(count)) || count > 32)
    return 0;
  for (__u32 i = 0; i < count; i++) {
    struct call c;
    if (bpf_skb_load_bytes(skb, ETH_HLEN + 4 + i * sizeof(c), &c, sizeof(c)))
      break;
    __u32 upstream = c.upstream;
    struct breaker *b = bpf_map_lookup_elem(&breakers, &upstream);
    if (!b)
      continue;
    if (allow(b, c.milliseconds / 1000, c.status >= 500))
      allowed++;
    else
      refused++;
  }
  return allowed << 8 | refused;
}

char LICENSE[] SEC("license") = "GPL";
