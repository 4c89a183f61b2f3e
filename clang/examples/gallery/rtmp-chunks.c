// Follows the compressed chunk headers of an RTMP upload and adds up its video.
// packet: 0200000000010200000000020800450000671234400040063c21c0000201c6336407a028078f102030400000004d50182000000000000600006400000a0901000000000000000000000000008600002100000000000000000000c60000000000000000000004000064000004080100000000000000
// returns: 679966

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define CHUNK_SIZE 128

struct stream {
  __u32 time, delta, length, pending;
  __u8 type;
};
struct stream streams[64];

static const __u8 header_size[4] = {11, 7, 3, 0};

static void *tcp_data(void *data, void *data_end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = data + sizeof(*eth);
  if ((void *)(ip + 1) > data_end)
    return NULL;
  if (eth->h_proto != bpf_htons(ETH_P_IP) || ip->protocol != IPPROTO_TCP ||
      ip->ihl < 5)
    return NULL;
  struct tcphdr *tcp = (void *)ip + 4 * ip->ihl;
  if ((void *)(tcp + 1) > data_end || bpf_ntohs(tcp->dest) != port)
    return NULL;
  void *body = (void *)tcp + 4 * tcp->doff;
  return body <= data_end ? body : NULL;
}

static __u32 be24(const __u8 *p) { return p[0] << 16 | p[1] << 8 | p[2]; }

SEC("tc")
int rtmp_chunks(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  __u8 *p = tcp_data(data, data_end, 1935), *end = data_end;
  if (!p)
    return 0;
  __u32 video = 0, latest = 0;
  while (p < end) {
    __u8 format = *p >> 6, id = *p & 63;
    p++;
    if (id < 2 || p + header_size[format] > end)
      return 1;
    struct stream *s = &streams[id];
    if (format <= 2)
      s->delta = be24(p);
    if (format <= 1) {
      s->length = be24(p + 3);
      s->type = p[6];
      s->pending = 0;
    }
    if (!s->pending) {
      s->time = format ? s->time + s->delta : s->delta;
      s->pending = s->length;
    }
    p += header_size[format];
    __u32 size = s->pending < CHUNK_SIZE ? s->pending : CHUNK_SIZE;
    if (size > end - p)
      break;
    s->pending -= size;
    p += size;
    if (s->type == 9) {
      video += size;
      latest = s->time;
    }
  }
  return (latest << 12 | video) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
