// Names the interpreter of a script from its first line, looking through env.
// packet: 02000000000102000000000288b52321202f7573722f62696e2f656e76202d5320707974686f6e332e3131202d750a696d706f7274207379730a7072696e74287379732e61726776290a
// returns: 1201292440

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct interpreter {
  char name[16];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 128);
  __type(key, struct interpreter);
  __type(value, __u32);
} runs SEC(".maps");

// Ends the next word in place and moves the cursor past it.
static char *next_word(char **cursor) {
  char *p = *cursor;
  while (*p == ' ' || *p == '\t')
    p++;
  if (!*p)
    return NULL;
  char *word = p;
  while (*p && *p != ' ' && *p != '\t')
    p++;
  if (*p)
    *p++ = 0;
  *cursor = p;
  return word;
}

static char *base_name(char *path) {
  char *slash = __builtin_strrchr(path, '/');
  return slash ? slash + 1 : path;
}

SEC("tc")
int shebang(struct __sk_buff *skb) {
  char head[128];
  if (skb->len < ETH_HLEN + 3)
    return 0;
  __u32 len = skb->len - ETH_HLEN;
  if (len > sizeof(head) - 1)
    len = sizeof(head) - 1;
  if (bpf_skb_load_bytes(skb, ETH_HLEN, head, len) || head[0] != '#' ||
      head[1] != '!')
    return 0;
  head[len] = 0;
  char *newline = __builtin_strchr(head, '\n');
  if (newline)
    *newline = 0;

  char *cursor = head + 2, *word = next_word(&cursor);
  if (word && !__builtin_strcmp(base_name(word), "env"))
    do
      word = next_word(&cursor);
    while (word && *word == '-');
  if (!word)
    return 1;

  struct interpreter key = {};
  __u32 result = 0;
  word = base_name(word);
  for (unsigned i = 0; i < sizeof(key.name) - 1 && word[i]; i++) {
    key.name[i] = word[i];
    result = result * 31 + word[i];
  }
  __u32 *known = bpf_map_lookup_elem(&runs, &key);
  __u32 count = known ? *known + 1 : 1;
  bpf_map_update_elem(&runs, &key, &count, BPF_ANY);
  return (result + count) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
