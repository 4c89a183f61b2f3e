// Frames a payload for a serial link with byte stuffing, in a ring buffer.
// packet: 02000000000102000000000288b5112200003300f5b165224a58b791df6af1d8303e61cdc4bb86c3d1c427103c344c4189eb2f1e7bd5d47e446fcec200
// returns: 919872296
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define MAX_PAYLOAD 300

struct frame {
  __u32 len;
  // One code byte per 254 of payload, a first one, and the delimiter.
  __u8 bytes[MAX_PAYLOAD + MAX_PAYLOAD / 254 + 2];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} frames SEC(".maps");

static int encode(const __u8 *in, int len, __u8 *out) {
  __u8 *code = out, *p = out + 1;
  *code = 1;
  for (int i = 0; i < len; i++) {
    if (in[i]) {
      *p++ = in[i];
      ++*code;
    }
    if (!in[i] || *code == 255) {
      code = p++;
      *code = 1;
    }
  }
  *p++ = 0;
  return p - out;
}

SEC("tc")
int cobs_encode(struct __sk_buff *skb) {
  __u8 *data = (__u8 *)(long)skb->data;
  __u8 *end = (__u8 *)(long)skb->data_end;
  int len = end - data - ETH_HLEN;
  if (len < 0 || len > MAX_PAYLOAD)
    return 0;
  struct frame *f = bpf_ringbuf_reserve(&frames, sizeof(*f), 0);
  if (!f)
    return 1;

  f->len = encode(data + ETH_HLEN, len, f->bytes);
  __u32 hash = 0;
  for (__u32 i = 0; i < f->len; i++)
    hash = hash * 31 + f->bytes[i];
  bpf_ringbuf_submit(f, 0);
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
