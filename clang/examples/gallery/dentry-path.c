// Builds a file's path backwards by following its parents up to the root.
// packet: 02000000000102000000000288b5040000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000
// returns: 555760554

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define NODES 16
#define PATH_SIZE 256

struct node {
  __u32 parent;
  char name[28];
};

struct node nodes[NODES] = {
    {0, ""}, {0, "var"}, {1, "lib"}, {2, "postgresql"}, {3, "pg_hba.conf"}};

struct buffer {
  char text[PATH_SIZE];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct buffer);
} buffers SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} paths SEC(".maps");

// Each step uses up room, so a cycle of parents ends too.
static char *build_path(__u32 id, char *buf, int size) {
  char *p = buf + size;
  *--p = 0;
  while (id != 0) {
    if (id >= NODES)
      return NULL;
    char name[sizeof(nodes[0].name)];
    long len =
        bpf_probe_read_kernel_str(name, sizeof(name), nodes[id].name) - 1;
    if (len < 0 || len + 1 > p - buf)
      return NULL;
    p -= len;
    __builtin_memcpy(p, name, len);
    *--p = '/';
    id = nodes[id].parent;
  }
  return p;
}

SEC("xdp")
int dentry_path(struct xdp_md *ctx) {
  __u32 zero = 0, id;
  struct buffer *b = bpf_map_lookup_elem(&buffers, &zero);
  if (!b || bpf_xdp_load_bytes(ctx, ETH_HLEN, &id, sizeof(id)))
    return 0;
  char *path = build_path(id, b->text, PATH_SIZE);
  if (!path)
    return 1;
  bpf_ringbuf_output(&paths, path, b->text + PATH_SIZE - path, 0);
  __u32 hash = 5381;
  while (*path)
    hash = hash * 33 + *path++;
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
