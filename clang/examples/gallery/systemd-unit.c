// Charges CPU time to the systemd service named in a cgroup path.
// packet: 02000000000102000000000288b5f0c60200000000002f73797374656d2e736c6963652f73797374656d2d67657474792e736c6963652f73657269616c5c78326467657474794074747953302e7365727669636500000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
// returns: 46592012

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct sample {
  __u64 nanoseconds;
  char cgroup[120];
};

struct unit {
  char name[48];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 512);
  __type(key, struct unit);
  __type(value, __u64);
} cpu_time SEC(".maps");

static int hex_digit(char c) {
  if (c >= '0' && c <= '9')
    return c - '0';
  if (c >= 'a' && c <= 'f')
    return c - 'a' + 10;
  return -1;
}

SEC("tc")
int systemd_unit(struct __sk_buff *skb) {
  struct sample s;
  if (bpf_skb_load_bytes(skb, ETH_HLEN, &s, sizeof(s)))
    return 0;
  s.cgroup[sizeof(s.cgroup) - 1] = 0;
  char *name = __builtin_strrchr(s.cgroup, '/');
  if (!name)
    return 1;
  name++;
  int len = __builtin_strlen(name);
  if (len <= 8 || __builtin_strcmp(name + len - 8, ".service"))
    return 2;
  len -= 8;

  // All instances of a template count as the template.
  struct unit unit = {};
  int n = 0;
  for (int i = 0; i < len && name[i] != '@' && n < sizeof(unit.name) - 1; i++) {
    char c = name[i];
    if (c == '\\' && i + 3 < len && name[i + 1] == 'x') {
      int high = hex_digit(name[i + 2]), low = hex_digit(name[i + 3]);
      if (high < 0 || low < 0)
        return 3;
      c = high << 4 | low;
      i += 3;
    }
    unit.name[n++] = c;
  }
  __u64 *total = bpf_map_lookup_elem(&cpu_time, &unit);
  if (total)
    __sync_fetch_and_add(total, s.nanoseconds);
  else
    bpf_map_update_elem(&cpu_time, &unit, &s.nanoseconds, BPF_NOEXIST);
  return (s.nanoseconds << 8 | n) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
