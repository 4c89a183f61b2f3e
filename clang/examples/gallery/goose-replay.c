// Drops substation GOOSE messages whose state and sequence numbers do not move forward.
// packet: 02000000000102000000000288b80001004800000000613e8011424159312f4c4c4e3024474f2474726970810207d0820c424159312f4c4c4e30246473840800000000000000008502012c860107870100ab03830101
// returns: 19660807

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define ETH_P_GOOSE 0x88b8

struct reader {
  const __u8 *at, *end;
};

struct publisher {
  char reference[64];
};

struct progress {
  __u32 state, sequence;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 256);
  __type(key, struct publisher);
  __type(value, struct progress);
} publishers SEC(".maps");

// Returns the tag of the next element, or -1.
static int next_element(struct reader *r, struct reader *content) {
  if (r->end - r->at < 2)
    return -1;
  int tag = *r->at++;
  __u32 size = *r->at++;
  if (size & 0x80) {
    int bytes = size & 0x7f;
    if (bytes > 2 || bytes > r->end - r->at)
      return -1;
    for (size = 0; bytes; bytes--)
      size = size << 8 | *r->at++;
  }
  if (size > r->end - r->at)
    return -1;
  content->at = r->at;
  content->end = r->at += size;
  return tag;
}

static __u32 integer(struct reader *r) {
  __u32 value = 0;
  while (r->at < r->end)
    value = value << 8 | *r->at++;
  return value;
}

SEC("xdp")
int goose_replay(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  if (data + ETH_HLEN + 8 > data_end || eth->h_proto != bpf_htons(ETH_P_GOOSE))
    return 0;
  struct reader frame = {data + ETH_HLEN + 8, data_end}, pdu, field;
  if (next_element(&frame, &pdu) != 0x61)
    return 1;

  struct publisher who = {};
  struct progress now = {};
  while (pdu.at < pdu.end) {
    switch (next_element(&pdu, &field)) {
    case -1:
      return 1;
    case 0x80:
      for (unsigned i = 0; i < sizeof(who.reference) && field.at < field.end;
           i++)
        who.reference[i] = *field.at++;
      break;
    case 0x85:
      now.state = integer(&field);
      break;
    case 0x86:
      now.sequence = integer(&field);
      break;
    case 0x87: // simulated
      if (integer(&field))
        return 2;
      break;
    }
  }
  if (!who.reference[0])
    return 1;
  struct progress *last = bpf_map_lookup_elem(&publishers, &who);
  if (last && (now.state == last->state ? now.sequence <= last->sequence
                                        : now.state - last->state > 16))
    return 3;
  bpf_map_update_elem(&publishers, &who, &now, BPF_ANY);
  return (now.state & 0x7fff) << 16 | (now.sequence & 0xffff);
}

char LICENSE[] SEC("license") = "GPL";
