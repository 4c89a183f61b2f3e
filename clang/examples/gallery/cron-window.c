// Tells whether a moment falls in a maintenance window written as a cron schedule.
// packet: 02000000000102000000000288b51e020e06032a2f313520312d342c3232202a20312d313220312c332c35000000000000000000000000000000000000000000000000
// returns: 14081

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define FIELDS 5

struct question {
  __u8 now[FIELDS];
  char schedule[48];
};

static const struct {
  __u8 low, high;
} limits[FIELDS] = {{0, 59}, {0, 23}, {1, 31}, {1, 12}, {0, 6}};

static int number(const char **s) {
  int value = -1;
  for (int i = 0; i < 2 && **s >= '0' && **s <= '9'; i++)
    value = (value < 0 ? 0 : value * 10) + *(*s)++ - '0';
  return value;
}

// Returns the set of values that a field allows, or none if it is invalid.
static __u64 parse_field(const char **s, int low, int high) {
  __u64 set = 0;
  for (;;) {
    int first = low, last = high, step = 1;
    if (**s == '*') {
      ++*s;
    } else {
      first = last = number(s);
      if (**s == '-') {
        ++*s;
        last = number(s);
      }
    }
    if (**s == '/') {
      ++*s;
      step = number(s);
    }
    if (first < low || last > high || step < 1)
      return 0;
    for (int v = first; v <= last; v += step)
      set |= 1ULL << v;
    if (**s != ',')
      return set;
    ++*s;
  }
}

SEC("xdp")
int cron_window(struct xdp_md *ctx) {
  struct question q;
  if (bpf_xdp_load_bytes(ctx, ETH_HLEN, &q, sizeof(q)))
    return 0;
  q.schedule[sizeof(q.schedule) - 1] = 0;
  const char *s = q.schedule;
  bool inside = true;
  int allowed = 0;
  for (int i = 0; i < FIELDS; i++) {
    __u64 set = parse_field(&s, limits[i].low, limits[i].high);
    if (!set || q.now[i] > limits[i].high)
      return 1;
    if (!(set >> q.now[i] & 1))
      inside = false;
    allowed += __builtin_popcountll(set);
    while (*s == ' ')
      s++;
  }
  return allowed << 8 | inside;
}

char LICENSE[] SEC("license") = "GPL";
