// Reports which initiator logs in to which iSCSI target.
// packet: 0200000000010200000000020800450000ce1234400040063bbac0000201c6336407a0280cbc102030400000004d5018200000000000438700000000007600000000000000000000000000000000000000000000000000000000000000000000000000000000496e69746961746f724e616d653d69716e2e323030342d31302e6f72672e6578616d706c653a776562310053657373696f6e547970653d4e6f726d616c005461726765744e616d653d69716e2e323031302d30312e6f72672e6578616d706c653a766f6c3700417574684d6574686f643d4e6f6e6500
// returns: 269313

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define HEADER_SIZE 48
#define LOGIN_REQUEST 3

struct login {
  char initiator[64], target[64];
  bool discovery, unauthenticated;
};

struct scratch {
  __u8 header[HEADER_SIZE];
  char text[400];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct scratch);
} scratch SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} logins SEC(".maps");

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

static const char *value_of(const char *pair, const char *key) {
  while (*key && *pair == *key) {
    pair++;
    key++;
  }
  return !*key && *pair == '=' ? pair + 1 : NULL;
}

SEC("tc")
int iscsi_login(struct __sk_buff *skb) {
  __u32 zero = 0;
  struct scratch *s = bpf_map_lookup_elem(&scratch, &zero);
  if (!s)
    return 0;
  int loaded = load_payload(skb, s, sizeof(*s) - 1);
  if (loaded < HEADER_SIZE || (s->header[0] & 0x3f) != LOGIN_REQUEST)
    return 0;
  int len = s->header[5] << 16 | s->header[6] << 8 | s->header[7];
  if (len > loaded - HEADER_SIZE)
    return 1;
  s->text[len] = 0;

  struct login login = {};
  int pairs = 0;
  for (int pos = 0; pos < len; pos += __builtin_strlen(s->text + pos) + 1) {
    const char *pair = s->text + pos, *value;
    if ((value = value_of(pair, "InitiatorName")))
      bpf_probe_read_kernel_str(login.initiator, sizeof(login.initiator),
                                value);
    else if ((value = value_of(pair, "TargetName")))
      bpf_probe_read_kernel_str(login.target, sizeof(login.target), value);
    else if ((value = value_of(pair, "SessionType")))
      login.discovery = value[0] == 'D';
    else if ((value = value_of(pair, "AuthMethod")))
      login.unauthenticated = !__builtin_strcmp(value, "None");
    pairs++;
  }
  if (!login.initiator[0])
    return 2;
  bpf_ringbuf_output(&logins, &login, sizeof(login), 0);
  return pairs << 16 | __builtin_strlen(login.target) << 8 |
         login.unauthenticated;
}

char LICENSE[] SEC("license") = "GPL";
