// Finds LD_PRELOAD in an environment block and counts the libraries in it.
// packet: 02000000000102000000000288b5484f4d453d2f686f6d652f617070004c445f4c4942524152595f504154483d2f6f7074004c445f5052454c4f41443d2f6c69622f612e736f3a2f6c69622f74726163652e736f005445524d3d767431303000
// returns: 1664118066

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct scratch {
  char block[512];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct scratch);
} scratch SEC(".maps");

static const char *find_variable(const char *block, int size,
                                 const char *name) {
  int name_len = __builtin_strlen(name);
  for (const char *p = block; p < block + size; p += __builtin_strlen(p) + 1)
    if (!__builtin_strncmp(p, name, name_len) && p[name_len] == '=')
      return p + name_len + 1;
  return NULL;
}

SEC("tc")
int env_lookup(struct __sk_buff *skb) {
  __u32 zero = 0;
  struct scratch *s = bpf_map_lookup_elem(&scratch, &zero);
  if (!s || skb->len <= ETH_HLEN)
    return 0;
  __u32 size = skb->len - ETH_HLEN;
  if (size > sizeof(s->block) - 1)
    size = sizeof(s->block) - 1;
  if (bpf_skb_load_bytes(skb, ETH_HLEN, s->block, size))
    return 0;
  s->block[size] = 0;

  const char *value = find_variable(s->block, size, "LD_PRELOAD");
  if (!value)
    return 1;
  __u32 libraries = 1, hash = 0;
  for (; *value; value++) {
    libraries += *value == ':';
    hash = hash * 31 + *value;
  }
  return (hash * 8 + libraries) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
