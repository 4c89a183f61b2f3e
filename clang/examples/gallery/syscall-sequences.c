// Matches a stream of system calls against sequences that raise an alert.
// packet: 02000000000102000000000288b50000290001002a002100210009003b003f01010042010300
// returns: 9342870
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define RULES 4
#define MAX_STEPS 6

struct rule {
  __u16 steps;
  __u16 call[MAX_STEPS];
};

struct rule rules[RULES] = {
    {4, {41, 42, 33, 59}}, {3, {319, 1, 322}}, {3, {9, 101, 101}}};

struct watcher {
  const __u16 *calls;
  __u8 progress[RULES];
  __u32 alerts;
};

static long step(__u32 i, void *arg) {
  struct watcher *w = arg;
  for (int r = 0; r < RULES; r++) {
    const struct rule *rule = &rules[r];
    if (rule->steps == 0 || rule->steps > MAX_STEPS)
      continue;
    if (rule->call[w->progress[r]] == w->calls[i] &&
        ++w->progress[r] == rule->steps) {
      w->alerts = w->alerts * 256 + i * RULES + r;
      w->progress[r] = 0;
    }
  }
  return 0;
}

SEC("tc")
int syscall_sequences(struct __sk_buff *skb) {
  __u16 calls[64];
  __u32 count = (skb->len - ETH_HLEN) / sizeof(calls[0]);
  if (count > 64)
    count = 64;
  if (!count ||
      bpf_skb_load_bytes(skb, ETH_HLEN, calls, count * sizeof(calls[0])))
    return 0;

  struct watcher w = {.calls = calls};
  bpf_loop(count, step, &w, 0);
  __u32 result = w.alerts;
  for (int r = 0; r < RULES; r++)
    result = result * MAX_STEPS + w.progress[r];
  return result & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
