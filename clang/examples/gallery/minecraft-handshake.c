// Validates a Minecraft handshake, limits status pings and routes logins by the server name.
// packet: 02000000000102000000000208004500004b1234400040063c3dc0000201c6336407a02863dd102030400000004d50182000107100002200fd051b537572766976616c2e4578616d706c652e6e65742e00464d4c330063dd02
// returns: 7656

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define PINGS_PER_WINDOW 5
#define WINDOW_NS 10000000000ULL

struct pings {
  __u64 since;
  __u64 count;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 65536);
  __type(key, __be32);
  __type(value, struct pings);
} pingers SEC(".maps");

static const char worlds[][24] = {"lobby.example.net", "creative.example.net",
                                  "survival.example.net"};

static const __u8 *varint(const __u8 *p, const __u8 *end, __u32 *value) {
  *value = 0;
  for (int shift = 0; shift < 35 && p < end; shift += 7) {
    *value |= (__u32)(*p & 0x7f) << shift;
    if (!(*p++ & 0x80))
      return p;
  }
  return NULL;
}

static int find_world(const __u8 *name, __u32 size) {
  // Modded clients append their own marker after a zero byte.
  __u32 length = 0;
  while (length < size && name[length])
    length++;
  if (length && name[length - 1] == '.')
    length--;
  if (length >= sizeof(worlds[0]))
    return -1;
  for (unsigned w = 0; w < sizeof(worlds) / sizeof(worlds[0]); w++) {
    __u32 i;
    for (i = 0; i < length; i++) {
      __u8 c = name[i] >= 'A' && name[i] <= 'Z' ? name[i] + 32 : name[i];
      if (c != worlds[w][i])
        break;
    }
    if (i == length && !worlds[w][i])
      return w;
  }
  return -1;
}

SEC("xdp")
int minecraft_handshake(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return 0;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > data_end || tcp->doff < 5 ||
      tcp->dest != bpf_htons(25565))
    return 0;
  void *payload = (void *)tcp + tcp->doff * 4;
  if (payload > data_end)
    return 0;
  const __u8 *p = payload, *end = data_end;
  __u32 length, id, version, size, intent;
  if (!(p = varint(p, end, &length)) || length > end - p)
    return 1;
  end = p + length;
  if (!(p = varint(p, end, &id)) || id || !(p = varint(p, end, &version)) ||
      !(p = varint(p, end, &size)) || size > 255 || size + 2 > end - p)
    return 1;
  if (varint(p + size + 2, end, &intent) != end || intent < 1 || intent > 3)
    return 1;

  if (intent == 1) {
    __be32 client = ip->saddr;
    struct pings fresh = {bpf_ktime_get_ns(), 1};
    struct pings *pings = bpf_map_lookup_elem(&pingers, &client);
    if (!pings || fresh.since - pings->since > WINDOW_NS)
      bpf_map_update_elem(&pingers, &client, &fresh, BPF_ANY);
    else if (++pings->count > PINGS_PER_WINDOW)
      return 2;
  }
  int world = find_world(p, size);
  return world < 0 ? 3 : (version & 0xffff) * 10 + world + 4;
}

char LICENSE[] SEC("license") = "GPL";
