// Routes a QUIC packet by the server identifier that its connection ID carries under a Feistel cipher.
// packet: 0200000000010200000000020800450000361234400040113c47c0000201c6336407a02801bb0022000041289a41c7d2035be81600112233445566778899aabbccddeeff
// returns: 4471

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct config {
  __u32 key;
  __u8 id_size, nonce_size;
};
struct server_id {
  __u8 bytes[8];
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 7);
  __type(key, __u32);
  __type(value, struct config);
} configs SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, struct server_id);
  __type(value, __u32);
} servers SEC(".maps");

static __u32 hash_bytes(const void *data, __u32 size) {
  const __u8 *bytes = data;
  __u32 hash = 2166136261u;
  for (__u32 i = 0; i < size; i++)
    hash = (hash ^ bytes[i]) * 16777619;
  return hash;
}

static void *udp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_UDP || ip->ihl < 5)
    return NULL;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > end || udp->dest != bpf_htons(port))
    return NULL;
  return udp + 1;
}

static void mix(__u8 *to, int to_size, const __u8 *from, int from_size,
                __u32 key) {
  __u32 state = key ^ hash_bytes(from, from_size);
  for (int i = 0; i < to_size; i++) {
    state = state * 1664525 + 1013904223;
    to[i] ^= state >> 24;
  }
}

SEC("xdp")
int quic_server_id(struct xdp_md *ctx) {
  __u8 *end = (void *)(long)ctx->data_end,
       *quic = udp_payload((void *)(long)ctx->data, end, 443);
  if (!quic || end - quic < 7 || !(quic[0] & 0x40))
    return 0;
  __u8 *cid = quic[0] & 0x80 ? quic + 6 : quic + 1;
  __u32 rotation = cid[0] >> 5;
  struct config *stored = bpf_map_lookup_elem(&configs, &rotation);
  if (!stored)
    return 1;
  struct config c = *stored;
  if (!c.id_size)
    c = (struct config){0x5eed1234, 3, 5};
  int size = c.id_size + c.nonce_size;
  __u8 block[19];
  struct server_id id = {};
  if (c.id_size > sizeof(id) || c.nonce_size < 4 || size > (int)sizeof(block) ||
      cid + 1 + size > end || ((quic[0] & 0x80) && quic[5] <= size))
    return 1;
  for (int i = 0; i < size; i++)
    block[i] = cid[1 + i];
  int half = size / 2;
  for (int round = 4; round > 0; round--) {
    if (round % 2)
      mix(block + half, size - half, block, half, c.key + round);
    else
      mix(block, half, block + half, size - half, c.key + round);
  }
  for (int i = 0; i < c.id_size; i++)
    id.bytes[i] = block[i];
  __u32 *server = bpf_map_lookup_elem(&servers, &id);
  return server ? *server % 4096 + 2
                : 4098 + hash_bytes(id.bytes, c.id_size) % 4096;
}

char LICENSE[] SEC("license") = "GPL";
