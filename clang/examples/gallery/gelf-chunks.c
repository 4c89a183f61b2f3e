// Reassembles a chunked GELF log message in a map and forwards it once it is whole.
// packet: 02000000000102000000000208004500006b1234400040113c12c0000201c6336407a0282fa9005700001e0f010203040506070800017b2276657273696f6e223a22312e31222c22686f7374223a227765622d33222c2273686f72745f6d657373616765223a226469736b206e6561726c792066756c6c227d
// returns: 67

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define CHUNKS 8
#define CHUNK_SIZE 128

struct message {
  __u16 sizes[CHUNKS];
  __u8 parts[CHUNKS][CHUNK_SIZE];
};

struct output {
  __u8 text[CHUNKS * CHUNK_SIZE];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 64);
  __type(key, __u64);
  __type(value, struct message);
} partial SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct output);
} scratch SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 65536);
} messages SEC(".maps");

static const struct message empty;

SEC("tc")
int gelf_chunks(struct __sk_buff *skb) {
  struct iphdr ip;
  struct udphdr udp;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) ||
      ip.protocol != IPPROTO_UDP || ip.ihl < 5)
    return 0;
  __u32 off = ETH_HLEN + ip.ihl * 4;
  if (bpf_skb_load_bytes(skb, off, &udp, sizeof(udp)) ||
      udp.dest != bpf_htons(12201))
    return 0;
  off += sizeof(udp);
  struct __attribute__((packed)) {
    __be16 magic;
    __u64 id;
    __u8 index, count;
  } h;
  if (bpf_skb_load_bytes(skb, off, &h, sizeof(h)) ||
      h.magic != bpf_htons(0x1e0f))
    return 0;
  off += sizeof(h);
  __u32 size = skb->len - off;
  if (h.count > CHUNKS || h.index >= h.count || !size || size > CHUNK_SIZE)
    return 1;
  __u64 id = h.id ^ ip.saddr;
  bpf_map_update_elem(&partial, &id, &empty, BPF_NOEXIST);
  struct message *m = bpf_map_lookup_elem(&partial, &id);
  if (!m || bpf_skb_load_bytes(skb, off, m->parts[h.index], size))
    return 1;
  m->sizes[h.index] = size;
  __u32 zero = 0;
  struct output *out = bpf_map_lookup_elem(&scratch, &zero);
  if (!out)
    return 0;
  __u32 total = 0;
  for (int i = 0; i < h.count; i++) {
    __u32 n = m->sizes[i];
    if (!n || n > CHUNK_SIZE)
      return 2;
    for (__u32 j = 0; j < n; j++)
      out->text[total++] = m->parts[i][j];
  }
  bpf_map_delete_elem(&partial, &id);
  bpf_ringbuf_output(&messages, out->text, total, 0);
  return total;
}

char LICENSE[] SEC("license") = "GPL";
