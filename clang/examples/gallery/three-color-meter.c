// Marks traffic green, yellow or red against a committed and a peak rate.
// packet: 02000000000102000000000288b5000000000100e8030a0000000100780514000000010078051e00000001007805280000000200f401840300000100e8038813000001007805
// returns: 148

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

enum color { GREEN, YELLOW, RED };

struct arrival {
  __u32 microseconds;
  __u16 customer, bytes;
};

struct profile {
  __u32 committed_rate, committed_burst, peak_rate, peak_burst;
};

struct meter {
  struct bpf_spin_lock lock;
  __u32 last;
  __u64 committed_debt, peak_debt;
};
const volatile struct profile profile = {500000, 2000, 1000000, 4000};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 64);
  __type(key, __u32);
  __type(value, struct meter);
} meters SEC(".maps");

static __u64 repay(__u64 debt, __u32 elapsed, __u32 rate) {
  __u64 earned = (__u64)elapsed * rate / 1000000;
  return debt > earned ? debt - earned : 0;
}

static enum color mark(struct meter *m, __u32 now, __u32 bytes) {
  enum color color = RED;
  bpf_spin_lock(&m->lock);
  m->committed_debt =
      repay(m->committed_debt, now - m->last, profile.committed_rate);
  m->peak_debt = repay(m->peak_debt, now - m->last, profile.peak_rate);
  m->last = now;
  if (m->peak_debt + bytes <= profile.peak_burst) {
    m->peak_debt += bytes;
    color = YELLOW;
    if (m->committed_debt + bytes <= profile.committed_burst) {
      m->committed_debt += bytes;
      color = GREEN;
    }
  }
  bpf_spin_unlock(&m->lock);
  return color;
}

SEC("tc")
int three_color_meter(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  struct arrival *a = data + ETH_HLEN;
  __u32 colors = 0;
  for (int i = 0; i < 15 && (void *)(a + 1) <= data_end; i++, a++) {
    __u32 customer = a->customer;
    struct meter *m = bpf_map_lookup_elem(&meters, &customer);
    colors |= (m ? mark(m, a->microseconds, a->bytes) : RED) << 2 * i;
  }
  return colors;
}

char LICENSE[] SEC("license") = "GPL";
