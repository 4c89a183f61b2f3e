// Translates user ids through nested user namespaces and spots those that reach root.
// packet: 02000000000102000000000288b5020000000000000002000000ed0300000100000000000000030000000700000002000000701101000300000000000000
// returns: 129026577

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define NAMESPACES 8
#define EXTENTS 5
#define UNMAPPED 0xffffffff

struct extent {
  __u32 inside, outside, count;
};

struct namespace {
  __u32 parent, extent_count;
  struct extent extents[EXTENTS];
};

struct actor {
  __u32 namespace, uid;
};
struct namespace namespaces[NAMESPACES] = {
    [1] = {0, 1, {{0, 100000, 65536}}},
    [2] = {1, 2, {{0, 1000, 1}, {1, 2000, 5000}}},
    [3] = {0, 2, {{0, 0, 1}, {1, 200000, 999}}}};

struct {
  __uint(type, BPF_MAP_TYPE_QUEUE);
  __uint(max_entries, 32);
  __type(value, struct actor);
} escapes SEC(".maps");

static __u32 map_up(const struct namespace *ns, __u32 uid) {
  for (__u32 i = 0; i < ns->extent_count && i < EXTENTS; i++) {
    const struct extent *e = &ns->extents[i];
    if (uid - e->inside < e->count)
      return e->outside + (uid - e->inside);
  }
  return UNMAPPED;
}

static __u32 host_uid(__u32 id, __u32 uid) {
  for (int level = 0; id; level++) {
    if (id >= NAMESPACES || level == 32 || uid == UNMAPPED)
      return UNMAPPED;
    uid = map_up(&namespaces[id], uid);
    id = namespaces[id].parent;
  }
  return uid;
}

SEC("xdp")
int uid_mapping(struct xdp_md *ctx) {
  __u32 sum = 0, roots = 0, unmapped = 0;
  struct actor a;
  for (int i = 0; i < 15 && !bpf_xdp_load_bytes(ctx, ETH_HLEN + i * sizeof(a),
                                                &a, sizeof(a));
       i++) {
    __u32 uid = host_uid(a.namespace, a.uid);
    if (uid == UNMAPPED)
      unmapped++;
    else if (!uid && a.namespace) {
      roots++;
      bpf_map_push_elem(&escapes, &a, BPF_EXIST);
    } else
      sum += uid;
  }
  return (sum << 8 | roots << 4 | unmapped) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
