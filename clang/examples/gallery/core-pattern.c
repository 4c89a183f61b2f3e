// Expands a template such as core.%e.%p into the name of a crash dump.
// packet: 02000000000102000000000288b5d81000000b00000000f15365000000007765622f776f726b6572000000000000000000000000000000000000000000000000
// returns: 11269

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct crash {
  __u32 pid, signal;
  __u64 time;
  char comm[16];
};

struct name {
  char text[96];
};
char pattern[48] = "/var/crash/%e.%p.sig%s.%t%%";

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 128);
  __type(key, __u32);
  __type(value, struct name);
} names SEC(".maps");

static char *add_number(char *out, char *end, __u64 n) {
  int digits = 1;
  for (__u64 rest = n; rest >= 10; rest /= 10)
    digits++;
  if (digits > end - out)
    return NULL;
  for (int i = digits - 1; i >= 0; i--, n /= 10)
    out[i] = '0' + n % 10;
  return out + digits;
}

static char *add_comm(char *out, char *end, const char *comm) {
  for (int i = 0; i < 16 && comm[i]; i++) {
    if (out == end)
      return NULL;
    *out++ = comm[i] == '/' ? '!' : comm[i];
  }
  return out;
}

SEC("tc")
int core_pattern(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  struct crash *c = data + ETH_HLEN;
  if ((void *)(c + 1) > data_end)
    return 0;
  struct name name = {};
  char *out = name.text, *end = out + sizeof(name.text) - 1;
  int fields = 0;
  for (int i = 0; i < sizeof(pattern) - 1 && pattern[i]; i++) {
    if (out == end)
      return 1;
    if (pattern[i] != '%') {
      *out++ = pattern[i];
      continue;
    }
    switch (pattern[++i]) {
    case 'p':
      out = add_number(out, end, c->pid);
      break;
    case 's':
      out = add_number(out, end, c->signal);
      break;
    case 't':
      out = add_number(out, end, c->time);
      break;
    case 'e':
      out = add_comm(out, end, c->comm);
      break;
    case '%':
      *out++ = '%';
      break;
    default:
      return 2;
    }
    if (!out)
      return 1;
    fields++;
  }
  __u32 pid = c->pid;
  bpf_map_update_elem(&names, &pid, &name, BPF_ANY);
  return (out - name.text) << 8 | fields;
}

char LICENSE[] SEC("license") = "GPL";
