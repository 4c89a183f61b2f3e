// Extracts the 64-digit container ID from a cgroup path.
// packet: 02000000000102000000000288b500000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
// returns: 1123212052

#include <linux/bpf.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define ID_DIGITS 64

char cgroup_path[256] = "/kubepods.slice/pod12ab.slice/cri-"
                        "3f1c9a7be2d04c58a6b1f0e9d8c7b6a5"
                        "49382716f5e4d3c2b1a0998877665544.scope";

struct container {
  __u8 id[ID_DIGITS / 2];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 128);
  __type(key, struct container);
  __type(value, __u32);
} seen SEC(".maps");

static bool is_hex(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'f');
}

static int nibble(char c) { return c <= '9' ? c - '0' : c - 'a' + 10; }

SEC("tc")
int container_id(struct __sk_buff *skb) {
  char path[256];
  int size = bpf_probe_read_kernel_str(path, sizeof(path), cgroup_path);

  // The innermost container is the last one named.
  int run = 0, i;
  for (i = size - 2; i >= 0; i--) {
    run = is_hex(path[i]) ? run + 1 : 0;
    if (run == ID_DIGITS)
      break;
  }
  if (i < 0)
    return 0;

  struct container c;
  __u32 hash = i;
  for (int j = 0; j < sizeof(c.id); j++) {
    c.id[j] = nibble(path[i + 2 * j]) << 4 | nibble(path[i + 2 * j + 1]);
    hash = hash * 31 + c.id[j];
  }
  bpf_map_update_elem(&seen, &c, &hash, BPF_ANY);
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
