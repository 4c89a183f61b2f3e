// Deciphers the XTEA blocks of a sensor's datagram in place, in CBC mode.
// packet: 0200000000010200000000020800450000501234400040113c2dc0000201c63364079c40163a003c0000020000000b30557a9fc4e90e33587da2c7ec11365b80a5caef14395e83a8cdf2173c6186abd0f51a3f6489aed3f81d42678cb1d6
// returns: 727114752

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define SENSORS 4
#define ROUNDS 32
#define MAX_BLOCKS 16
#define DELTA 0x9e3779b9u

struct message {
  __u32 sensor;
  __u32 iv[2];
  __u32 blocks[][2];
};

__u32 keys[SENSORS][4] = {{1, 2, 3, 4},
                          {5, 6, 7, 8},
                          {0x01234567, 0x89abcdef, 0xfedcba98, 0x76543210}};

static void decipher(__u32 v[2], const __u32 key[4]) {
  __u32 v0 = v[0], v1 = v[1], sum = DELTA * ROUNDS;
  for (int i = 0; i < ROUNDS; i++) {
    v1 -= ((v0 << 4 ^ v0 >> 5) + v0) ^ (sum + key[sum >> 11 & 3]);
    sum -= DELTA;
    v0 -= ((v1 << 4 ^ v1 >> 5) + v1) ^ (sum + key[sum & 3]);
  }
  v[0] = v0;
  v[1] = v1;
}

static void *udp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->ihl < 5 || ip->protocol != IPPROTO_UDP)
    return NULL;
  struct udphdr *udp = (void *)ip + ip->ihl * 4;
  if ((void *)(udp + 1) > end || udp->dest != bpf_htons(port))
    return NULL;
  return udp + 1;
}

SEC("xdp")
int xtea_telemetry(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct message *m = udp_payload(data, data_end, 5690);
  if (!m || (void *)(m + 1) > data_end)
    return 0;
  __u32 sensor = m->sensor;
  __u32 size = data_end - (void *)m->blocks;
  if (sensor >= SENSORS || size % 8 || size / 8 > MAX_BLOCKS)
    return 1;
  __u32 previous[2] = {m->iv[0], m->iv[1]}, digest = 0;
  for (__u32 i = 0; i < size / 8; i++) {
    __u32 *block = m->blocks[i];
    __u32 cipher[2] = {block[0], block[1]};
    decipher(block, keys[sensor]);
    for (int j = 0; j < 2; j++) {
      block[j] ^= previous[j];
      previous[j] = cipher[j];
      digest += block[j];
    }
  }
  return digest & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
