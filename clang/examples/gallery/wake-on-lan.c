// Finds the magic pattern of a wake-up packet and checks the target's password.
// packet: 02000000000102000000000208004500008c1234400040113bf1c0000201c63364079c40000900780000776f6c3affffffffffff3c7c3f1e22a03c7c3f1e22a03c7c3f1e22a03c7c3f1e22a03c7c3f1e22a03c7c3f1e22a03c7c3f1e22a03c7c3f1e22a03c7c3f1e22a03c7c3f1e22a03c7c3f1e22a03c7c3f1e22a03c7c3f1e22a03c7c3f1e22a03c7c3f1e22a03c7c3f1e22a0736563726574
// returns: 65796

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define REPEATS 16
#define MAGIC_SIZE (ETH_ALEN * (REPEATS + 1))
#define MAX_OFFSET 64
#define MACHINES 4

struct machine {
  __u8 mac[ETH_ALEN], password[6];
  __u32 wakeups;
};

struct machine machines[MACHINES] = {
    {{2, 0, 0, 0, 0, 9}},
    {{0x3c, 0x7c, 0x3f, 0x1e, 0x22, 0xa0}, {'s', 'e', 'c', 'r', 'e', 't'}}};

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

static bool is_magic(const __u8 *p) {
  for (int i = 0; i < ETH_ALEN; i++)
    if (p[i] != 0xff)
      return false;
  for (int i = 2; i <= REPEATS; i++)
    if (__builtin_memcmp(p + ETH_ALEN, p + i * ETH_ALEN, ETH_ALEN))
      return false;
  return true;
}

SEC("tc")
int wake_on_lan(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  const __u8 *payload = udp_payload(data, data_end, 9), *end = data_end;
  if (!payload)
    return 0;
  int offset = 0;
  for (;; offset++) {
    if (offset > MAX_OFFSET || payload + offset + MAGIC_SIZE > end)
      return 1;
    if (is_magic(payload + offset))
      break;
  }
  const __u8 *target = payload + offset + ETH_ALEN,
             *password = payload + offset + MAGIC_SIZE;
  for (int i = 0; i < MACHINES; i++) {
    struct machine *m = &machines[i];
    if (__builtin_memcmp(m->mac, target, ETH_ALEN))
      continue;
    if (m->password[0] &&
        (password + sizeof(m->password) > end ||
         __builtin_memcmp(m->password, password, sizeof(m->password))))
      return 2;
    m->wakeups++;
    return 1 << 16 | i << 8 | offset;
  }
  return 3;
}

char LICENSE[] SEC("license") = "GPL";
