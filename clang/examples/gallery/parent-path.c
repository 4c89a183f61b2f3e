// Builds a file's path from the end by following its parent directories.
// packet: 02000000000102000000000288b500000004000000000000000000000000000000000000000000000000000000000000000000000000000000000000
// returns: 1852089809

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define ENTRIES 32
#define PATH_SIZE 200

// Entry 0 is the root.
struct entry {
  __u32 parent;
  char name[28];
};

struct entry entries[ENTRIES] = {
    {0, ""}, {0, "var"}, {1, "log"}, {2, "nginx"}, {3, "access.log"}};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} paths SEC(".maps");

SEC("xdp")
int parent_path(struct xdp_md *ctx) {
  __be32 wanted;
  if (bpf_xdp_load_bytes(ctx, ETH_HLEN, &wanted, sizeof(wanted)))
    return 0;

  char path[PATH_SIZE];
  int start = PATH_SIZE;
  // A cycle of parents ends when the buffer is full.
  for (__u32 i = bpf_ntohl(wanted); i != 0; i = entries[i].parent) {
    if (i >= ENTRIES)
      return 1;
    char name[sizeof(entries[0].name)];
    int len =
        bpf_probe_read_kernel_str(name, sizeof(name), entries[i].name) - 1;
    if (len < 0 || len + 1 > start)
      return 2;
    start -= len;
    __builtin_memcpy(path + start, name, len);
    path[--start] = '/';
  }
  if (start == PATH_SIZE)
    path[--start] = '/';
  bpf_ringbuf_output(&paths, path + start, PATH_SIZE - start, 0);

  __u32 hash = 0;
  for (int i = start; i < PATH_SIZE; i++)
    hash = hash * 31 + path[i];
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
