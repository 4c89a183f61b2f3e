// Removes from the environment of a privileged program the variables that steer loaders, shells and interpreters.
// packet: 02000000000102000000000288b5484f4d453d2f726f6f74004c445f41554449543d2f746d702f612e736f005445524d3d787465726d0067726565743d2829207b203a3b207d004c414e473d2e2e2f2e2e2f746d702f6c00505954484f4e504154483d2f746d70004c435f54494d453d430062726f6b656e00555345523d61707000
// returns: 5041

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define MAX_BLOCK 1024

enum action { KEEP, REMOVE, NO_PATHS };

struct block {
  char bytes[MAX_BLOCK];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct block);
} blocks SEC(".maps");

// Each rule is an action, then a prefix; an empty rule ends the list.
static const char rules[] = "-LD_\0-PYTHON\0-PERL5\0-BASH_ENV=\0-IFS=\0-GCONV_"
                            "PATH=\0?LANG=\0?LC_\0?TERM=\0";

static enum action action_for(const char *entry) {
  const char *rule = rules;
  while (*rule) {
    char mark = *rule++;
    const char *p = entry;
    while (*rule && *rule == *p) {
      rule++;
      p++;
    }
    if (!*rule)
      return mark == '-' ? REMOVE : NO_PATHS;
    while (*rule++)
      ;
  }
  return KEEP;
}

static bool acceptable(const char *entry) {
  enum action action = action_for(entry);
  const char *value = entry;
  while (*value && *value != '=')
    value++;
  if (action == REMOVE || !*value || value == entry)
    return false;
  if (value[1] == '(' && value[2] == ')')
    return false;
  if (action == NO_PATHS)
    while (*++value)
      if (*value == '/' || *value == '%')
        return false;
  return true;
}

SEC("tc")
int environment_scrub(struct __sk_buff *skb) {
  __u32 zero = 0, size = skb->len - ETH_HLEN;
  struct block *block = bpf_map_lookup_elem(&blocks, &zero);
  if (!block || !size || size > MAX_BLOCK ||
      bpf_skb_load_bytes(skb, ETH_HLEN, block->bytes, size))
    return 0;
  char *env = block->bytes;
  if (env[size - 1])
    return 1;

  __u32 in = 0, out = 0, removed = 0;
  while (in < size) {
    if (acceptable(env + in)) {
      while ((env[out++] = env[in++]))
        ;
    } else {
      while (env[in++])
        ;
      removed++;
    }
  }
  for (__u32 i = out; i < size; i++)
    env[i] = 0;
  if (removed && bpf_skb_store_bytes(skb, ETH_HLEN, env, size, 0))
    return 1;
  return removed * 1000 + out;
}

char LICENSE[] SEC("license") = "GPL";
