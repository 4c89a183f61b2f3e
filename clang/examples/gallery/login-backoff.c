// Locks an account for twice as long after each further failed login.
// packet: 02000000000102000000000288b5640000000041646d696e0000000000000000000000000000650000000061646d696e0000000000000000000000000000660000000041444d494e0000000000000000000000000000670000000161646d696e00000000000000000000000000006800000001707269796100000000000000000000000000006e0000000061646d696e0000000000000000000000000000700000000061646d696e0000000000000000000000000000
// returns: 2306

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define FREE_TRIES 2
#define MAX_DELAY 900
#define FORGET_AFTER 3600

struct attempt {
  __u32 time;
  __u8 succeeded;
  char user[19];
};

struct user {
  char name[20];
};

struct record {
  struct bpf_spin_lock lock;
  __u32 failures, last, locked_until;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 4096);
  __type(key, struct user);
  __type(value, struct record);
} accounts SEC(".maps");

// Returns the seconds that the account must still wait.
static __u32 judge(const struct attempt *a) {
  struct user user = {};
  for (int i = 0; i < sizeof(a->user) && a->user[i]; i++)
    user.name[i] =
        a->user[i] >= 'A' && a->user[i] <= 'Z' ? a->user[i] + 32 : a->user[i];
  struct record fresh = {};
  bpf_map_update_elem(&accounts, &user, &fresh, BPF_NOEXIST);
  struct record *r = bpf_map_lookup_elem(&accounts, &user);
  if (!r)
    return 0;

  __u32 wait = 0;
  bpf_spin_lock(&r->lock);
  if (a->time < r->locked_until) {
    wait = r->locked_until - a->time;
  } else if (a->succeeded) {
    r->failures = 0;
  } else {
    if (a->time - r->last > FORGET_AFTER)
      r->failures = 0;
    r->last = a->time;
    if (++r->failures > FREE_TRIES) {
      __u32 doublings = r->failures - FREE_TRIES;
      r->locked_until = a->time + (doublings < 9 ? 2u << doublings : MAX_DELAY);
    }
  }
  bpf_spin_unlock(&r->lock);
  return wait;
}

SEC("tc")
int login_backoff(struct __sk_buff *skb) {
  __u32 refused = 0, waited = 0;
  struct attempt a;
  for (int i = 0; i < 16 && !bpf_skb_load_bytes(skb, ETH_HLEN + i * sizeof(a),
                                                &a, sizeof(a));
       i++) {
    __u32 wait = judge(&a);
    refused += wait != 0;
    waited += wait;
  }
  return (waited << 8 | refused) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
