// Accounts for a native journal entry by priority and refuses forged trusted fields.
// packet: 02000000000102000000000288b55052494f524954593d330a5359534c4f475f4944454e5449464945523d776f726b65720a4d4553534147450a11000000000000006c696e65206f6e650a6c696e652074776f0a434f44455f4c494e453d38380a
// returns: 1114179

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct source {
  char identifier[24];
  __u32 priority;
};

struct scratch {
  char text[1024];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct scratch);
} buffers SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 256);
  __type(key, struct source);
  __type(value, __u64);
} volume SEC(".maps");

static int is_digit(int c) { return c >= '0' && c <= '9'; }

static int equals(const char *s, __u32 n, const char *word) {
  __u32 i = 0;
  while (i < n && word[i] && s[i] == word[i])
    i++;
  return i == n && !word[i];
}

SEC("tc")
int journal_fields(struct __sk_buff *skb) {
  __u32 zero = 0;
  struct scratch *s = bpf_map_lookup_elem(&buffers, &zero);
  if (!s)
    return 0;
  __u32 len = skb->len - ETH_HLEN;
  if (len > sizeof(s->text))
    len = sizeof(s->text);
  if (!len || bpf_skb_load_bytes(skb, ETH_HLEN, s->text, len))
    return 0;

  struct source source = {.priority = 6};
  __u64 bytes = 0;
  __u32 fields = 0;
  for (__u32 i = 0; i < len; fields++) {
    const char *name = s->text + i;
    __u32 n = 0;
    for (; i < len && s->text[i] != '=' && s->text[i] != '\n'; i++, n++)
      if ((name[n] < 'A' || name[n] > 'Z') &&
          (!n || (name[n] != '_' && !is_digit(name[n]))))
        return 1;
    if (!n || i == len)
      return 1;
    __u64 size = 0;
    if (s->text[i++] == '=') {
      while (i + size < len && s->text[i + size] != '\n')
        size++;
    } else {
      if (len - i < 8)
        return 1;
      __builtin_memcpy(&size, s->text + i, 8);
      i += 8;
    }
    if (size >= len - i || s->text[i + size] != '\n')
      return 1;
    const char *value = s->text + i;
    if (equals(name, n, "MESSAGE"))
      bytes += size;
    else if (equals(name, n, "PRIORITY") && size == 1 && is_digit(*value))
      source.priority = *value - '0';
    else if (equals(name, n, "SYSLOG_IDENTIFIER"))
      for (__u32 k = 0; k < size && k < sizeof(source.identifier); k++)
        source.identifier[k] = value[k];
    i += size + 1;
  }
  __u64 *total = bpf_map_lookup_elem(&volume, &source);
  if (total)
    __sync_fetch_and_add(total, bytes);
  else
    bpf_map_update_elem(&volume, &source, &bytes, BPF_NOEXIST);
  return bytes << 16 | fields << 4 | source.priority;
}

char LICENSE[] SEC("license") = "GPL";
