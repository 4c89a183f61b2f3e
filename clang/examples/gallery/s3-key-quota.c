// Charges each S3 request to the access key in its signature, by the size of its upload.
// packet: 0200000000010200000000020800450000d01234400040063bb8c0000201c6336407a0282328102030400000004d5018200034600000505554202f6c6f67732f612e677a20485454502f312e310d0a486f73743a2073746f72650d0a417574686f72697a6174696f6e3a20415753342d484d41432d5348413235362043726564656e7469616c3d4558414d504c4554454e414e5430312f32303235303130312f65752f73332f617773345f726571756573742c205369676e61747572653d303066660d0a436f6e74656e742d4c656e6774683a203733343030330d0a0d0a
// returns: 183

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define WINDOW 512
#define UNITS_PER_SECOND 5000
#define UNIT_BYTES 4096

struct buffer {
  char text[WINDOW + 1];
};

struct access_key {
  char id[24];
};

struct quota {
  __u64 second;
  __u64 used;
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct buffer);
} buffers SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 8192);
  __type(key, struct access_key);
  __type(value, struct quota);
} quotas SEC(".maps");

// Returns the text after the first occurrence of the needle.
static const char *after(const char *text, const char *needle) {
  for (; *text; text++) {
    int i = 0;
    while (needle[i] && text[i] == needle[i])
      i++;
    if (!needle[i])
      return text + i;
  }
  return NULL;
}

SEC("tc")
int s3_key_quota(struct __sk_buff *skb) {
  struct iphdr ip;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_TCP || ip.ihl < 5)
    return 0;
  __u32 offset = ETH_HLEN + ip.ihl * 4;
  struct tcphdr tcp;
  if (bpf_skb_load_bytes(skb, offset, &tcp, sizeof(tcp)) || tcp.doff < 5 ||
      tcp.dest != bpf_htons(9000))
    return 0;
  offset += tcp.doff * 4;
  if (offset >= skb->len)
    return 0;
  __u32 zero = 0, size = skb->len - offset;
  struct buffer *buffer = bpf_map_lookup_elem(&buffers, &zero);
  if (size > WINDOW)
    size = WINDOW;
  if (!buffer || bpf_skb_load_bytes(skb, offset, buffer->text, size))
    return 0;
  buffer->text[size] = 0;

  const char *p = after(buffer->text, "\r\nAuthorization: AWS4-");
  if (!p || !(p = after(p, "Credential=")))
    return 1;
  struct access_key key = {};
  for (unsigned n = 0; *p != '/'; n++) {
    if (!*p || n == sizeof(key.id))
      return 1;
    key.id[n] = *p++;
  }

  __u64 bytes = 0;
  if ((p = after(buffer->text, "\r\nContent-Length: ")))
    for (; *p >= '0' && *p <= '9'; p++) {
      bytes = bytes * 10 + *p - '0';
      if (bytes > 5ULL << 30)
        return 1;
    }
  struct quota now = {bpf_ktime_get_ns() / 1000000000, 1 + bytes / UNIT_BYTES};
  struct quota *quota = bpf_map_lookup_elem(&quotas, &key);
  if (quota && quota->second == now.second) {
    if (quota->used >= UNITS_PER_SECOND)
      return 2;
    now.used += quota->used;
  }
  bpf_map_update_elem(&quotas, &key, &now, BPF_ANY);
  return 3 + now.used;
}

char LICENSE[] SEC("license") = "GPL";
