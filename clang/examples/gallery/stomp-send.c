// Adds the body of each STOMP SEND frame to the total of its destination.
// packet: 02000000000102000000000208004500008a1234400040063bfec0000201c6336407a028f0ad102030400000004d501820000000000053454e440a636f6e74656e742d747970653a746578742f706c61696e0a64657374696e6174696f6e3a2f71756575652f6f72646572735c636e65770a70657273697374656e743a747275650a0a6f72646572203737333120636f6e6669726d656400
// returns: 1310993

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct destination {
  char name[40];
};

struct total {
  __u64 frames, bytes, persistent;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 256);
  __type(key, struct destination);
  __type(value, struct total);
} totals SEC(".maps");

// Copies the start of the TCP payload and returns how many bytes that is.
static int load_payload(struct __sk_buff *skb, void *buf, __u32 size) {
  struct iphdr ip;
  struct tcphdr tcp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_TCP)
    return -1;
  __u32 offset = ETH_HLEN + ip.ihl * 4;
  if (bpf_skb_load_bytes(skb, offset, &tcp, sizeof(tcp)))
    return -1;
  offset += tcp.doff * 4;
  if (offset >= skb->len)
    return -1;
  __u32 len = skb->len - offset;
  if (len > size)
    len = size;
  return bpf_skb_load_bytes(skb, offset, buf, len) ? -1 : (int)len;
}

static void unescape(const char *s, char *out, int size) {
  for (int n = 0; *s && n < size - 1; s++) {
    char c = *s;
    if (c == '\\' && s[1]) {
      s++;
      c = *s == 'c' ? ':' : *s == 'n' ? '\n' : *s;
    }
    out[n++] = c;
  }
}

SEC("tc")
int stomp_send(struct __sk_buff *skb) {
  char frame[200];
  int len = load_payload(skb, frame, sizeof(frame) - 1);
  if (len < 5 || __builtin_memcmp(frame, "SEND\n", 5))
    return 0;
  frame[len] = 0;

  struct destination key = {};
  bool persistent = false;
  char *line = frame + 5;
  while (*line != '\n') {
    char *newline = __builtin_strchr(line, '\n');
    if (!newline)
      return 1;
    *newline = 0;
    if (!key.name[0] && !__builtin_strncmp(line, "destination:", 12))
      unescape(line + 12, key.name, sizeof(key.name));
    else if (!__builtin_strcmp(line, "persistent:true"))
      persistent = true;
    line = newline + 1;
  }
  if (!key.name[0])
    return 2;

  struct total t = {}, *old = bpf_map_lookup_elem(&totals, &key);
  if (old)
    t = *old;
  t.frames++;
  t.bytes += __builtin_strlen(line + 1);
  t.persistent += persistent;
  bpf_map_update_elem(&totals, &key, &t, BPF_ANY);
  return (t.bytes << 16 | t.persistent << 8 | __builtin_strlen(key.name)) &
         0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
