// Denies tar command lines whose options, even abbreviated, would run another program.
// packet: 02000000000102000000000288b5746172002d637a66002f6261636b75702f6574632e74677a002d2d6578636c756465002a2e62616b002d2d6e756d65726963002d2d6469723d2f6574630073736800686f73747300
// returns: 602
// flags: -mllvm -bpf-runtime-checks
// from: 6.12

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct option {
  char name[24];
  __u8 takes_value, runs;
};

static int same(const char *a, const char *b) {
  while (*a && *a == *b) {
    a++;
    b++;
  }
  return *a == *b;
}

static const struct option options[] = {{"checkpoint-action", 1, 1},
                                        {"to-command", 1, 1},
                                        {"use-compress-program", 1, 1},
                                        {"rsh-command", 1, 1},
                                        {"info-script", 1, 1},
                                        {"exclude", 1, 0},
                                        {"directory", 1, 0},
                                        {"file", 1, 0},
                                        {"numeric-owner", 0, 0},
                                        {"checkpoint", 0, 0}};

static const struct option *resolve(const char *word, int size) {
  const struct option *found = NULL;
  for (__u32 i = 0; i < sizeof(options) / sizeof(*options); i++) {
    int n = 0;
    while (n < size && options[i].name[n] == word[n])
      n++;
    if (n < size)
      continue;
    if (!options[i].name[n])
      return &options[i];
    if (!found)
      found = &options[i];
  }
  return found;
}

SEC("tc")
int tar_command_hooks(struct __sk_buff *skb) {
  char args[256];
  if (skb->len <= ETH_HLEN)
    return 0;
  __u32 size = skb->len - ETH_HLEN;
  if (size >= sizeof(args) || bpf_skb_load_bytes(skb, ETH_HLEN, args, size))
    return 1;
  args[size] = 0;
  if (!same(args, "tar"))
    return 0;
  int files = 0, known = 0, is_value = 0, literal = 0;
  for (__u32 at = 4, next; at < size; at = next + 1) {
    for (next = at; args[next];)
      next++;
    char *word = args + at;
    if (is_value) {
      is_value = 0;
    } else if (literal || word[0] != '-') {
      files++;
    } else if (same(word, "--")) {
      literal = 1;
    } else if (word[1] == '-') {
      int n = 0;
      word += 2;
      while (word[n] && word[n] != '=')
        n++;
      const struct option *o = resolve(word, n);
      if (!o)
        continue;
      if (o->runs)
        return 2;
      is_value = o->takes_value && !word[n];
      known++;
    } else {
      while (*++word) {
        if (*word == 'I' || *word == 'F')
          return 2;
        known++;
        if (*word == 'f' || *word == 'C' || *word == 'T') {
          is_value = !word[1];
          break;
        }
      }
    }
  }
  return known * 100 + files;
}

char LICENSE[] SEC("license") = "GPL";
