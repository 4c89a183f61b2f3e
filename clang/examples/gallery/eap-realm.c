// Assigns a station to a VLAN by the realm of its 802.1X identity.
// packet: 020000000001020000000002888e0200001f0201001f016a2e6d6f72656e6f4053746166662e4578616d706c652e6564750000000000000000000000
// returns: 7689

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MAX_IDENTITY 96
#define REALMS 6
#define GUEST_VLAN 999

struct eapol {
  __u8 version, kind;
  __be16 body_length;
  __u8 code, id;
  __be16 length;
  __u8 type;
} __attribute__((packed));

struct realm {
  char name[30];
  __u16 vlan;
};

struct realm realms[REALMS] = {{"students.example.edu", 20},
                               {"staff.example.edu", 30},
                               {"lab.example.edu", 40}};

struct station {
  __u8 mac[ETH_ALEN];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 2048);
  __type(key, struct station);
  __type(value, __u16);
} vlans SEC(".maps");

static bool same_realm(const struct realm *r, const char *s, int len) {
  if (len >= sizeof(r->name))
    return false;
  for (int i = 0; i < len; i++) {
    char c = s[i] >= 'A' && s[i] <= 'Z' ? s[i] - 'A' + 'a' : s[i];
    if (c != r->name[i])
      return false;
  }
  return r->name[len] == 0;
}

SEC("xdp")
int eap_realm(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  struct eapol *e = (void *)(eth + 1);
  if ((void *)(e + 1) > data_end || eth->h_proto != bpf_htons(ETH_P_PAE) ||
      e->kind != 0 || e->code != 2 || e->type != 1)
    return 0;
  const char *identity = (void *)(e + 1);
  int len = bpf_ntohs(e->length) - 5;
  if (len <= 0 || len > MAX_IDENTITY || (void *)(identity + len) > data_end)
    return 1;

  int at = len - 1;
  while (at >= 0 && identity[at] != '@')
    at--;
  __u16 vlan = GUEST_VLAN;
  for (int i = 0; at >= 0 && i < REALMS; i++)
    if (realms[i].vlan &&
        same_realm(&realms[i], identity + at + 1, len - at - 1)) {
      vlan = realms[i].vlan;
      break;
    }
  struct station station;
  __builtin_memcpy(station.mac, eth->h_source, ETH_ALEN);
  bpf_map_update_elem(&vlans, &station, &vlan, BPF_ANY);
  return vlan << 8 | (at + 1);
}

char LICENSE[] SEC("license") = "GPL";
