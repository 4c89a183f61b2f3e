// Refuses writes under /proc/sys that would put a hardening setting outside its allowed range.
// packet: 02000000000102000000000288b52f70726f632f7379732f6e65742f697076342f2f69705f6c6f63616c5f706f72745f72616e67650032303030300936303939390a00
// returns: 81027
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct limit {
  char name[36];
  int low, high, values;
};
struct event {
  char name[64];
  int values[4];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} changes SEC(".maps");

static int is_digit(int c) { return c >= '0' && c <= '9'; }

static int starts_with(const char *p, const char *end, const char *prefix) {
  while (*prefix)
    if (p == end || *p++ != *prefix++)
      return 0;
  return 1;
}

static int same(const char *a, const char *b) {
  while (*a && *a == *b) {
    a++;
    b++;
  }
  return *a == *b;
}

static const struct limit limits[] = {
    {"kernel.kptr_restrict", 1, 2, 1},
    {"kernel.yama.ptrace_scope", 1, 3, 1},
    {"kernel.perf_event_paranoid", 2, 4, 1},
    {"net.ipv4.ip_local_port_range", 1024, 65535, 2},
    {"net.ipv4.tcp_rmem", 4096, 1 << 26, 3}};

SEC("xdp")
int sysctl_floors(struct xdp_md *ctx) {
  const char *p = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  p += ETH_HLEN;
  if (p > end || !starts_with(p, end, "/proc/sys/"))
    return 0;
  struct event e = {};
  __u32 length = 0;
  for (p += 10; p < end && *p; p++) {
    if (*p == '/' && p[-1] == '/')
      continue;
    if (length == sizeof(e.name) - 1)
      return 1;
    e.name[length++] = *p == '/' ? '.' : *p;
  }
  if (p++ == end)
    return 1;
  const struct limit *limit = limits,
                     *last = limits + sizeof(limits) / sizeof(*limits);
  while (limit < last && !same(limit->name, e.name))
    limit++;
  if (limit == last)
    return 0;
  int count = 0, sum = 0;
  while (p < end && *p) {
    if (*p == ' ' || *p == '\t' || *p == '\n') {
      p++;
      continue;
    }
    int negative = *p == '-';
    p += negative;
    if (p == end || !is_digit(*p) || count == limit->values)
      return 1;
    long value = 0;
    for (; p < end && is_digit(*p); p++)
      if ((value = value * 10 + *p - '0') > 0x7fffffff)
        return 1;
    if (negative)
      value = -value;
    if (value < limit->low || value > limit->high ||
        (count && value < e.values[count - 1]))
      return 2;
    e.values[count++] = value;
    sum += value;
  }
  bpf_ringbuf_output(&changes, &e, sizeof(e), 0);
  return sum + length;
}

char LICENSE[] SEC("license") = "GPL";
