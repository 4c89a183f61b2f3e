// Serves the EtherCAT datagrams addressed to one station from its register memory.
// packet: 02000000000102000000000288a42c100501011020000480000011223344000004020210000002800000000000000403011021000200000000000000
// returns: 13058

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define MEMORY 1024
enum { READ = 4, WRITE = 5, EXCHANGE = 6, BROADCAST_READ = 7 };

struct datagram {
  __u8 command, index;
  __u16 station, offset, length, interrupt;
};

struct registers {
  __u8 bytes[MEMORY];
};

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct registers);
} memory SEC(".maps");

const volatile __u16 station = 0x1001;

static int serve(__u8 command, __u8 *wire, __u8 *local, __u32 len) {
  for (__u32 i = 0; i < len; i++) {
    __u8 incoming = wire[i];
    if (command == BROADCAST_READ)
      wire[i] |= local[i];
    else if (command != WRITE)
      wire[i] = local[i];
    if (command == WRITE || command == EXCHANGE)
      local[i] = incoming;
  }
  return command == EXCHANGE ? 3 : 1;
}

SEC("xdp")
int ethercat_slave(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct ethhdr *eth = data;
  __u32 key = 0, served = 0, last = 0;
  struct registers *r = bpf_map_lookup_elem(&memory, &key);
  if ((void *)(eth + 1) > data_end || eth->h_proto != bpf_htons(0x88a4) || !r)
    return 0;
  struct datagram *d = data + ETH_HLEN + 2;
  for (;;) {
    if ((void *)(d + 1) > data_end)
      return 1;
    __u32 len = d->length & 0x7ff;
    __u8 *body = (__u8 *)(d + 1);
    __u16 *counter = (__u16 *)(body + len);
    if ((void *)(counter + 1) > data_end)
      return 1;
    bool ours =
        d->command == BROADCAST_READ ||
        (d->command >= READ && d->command <= EXCHANGE && d->station == station);
    if (ours && len && d->offset + len <= MEMORY) {
      *counter += serve(d->command, body, r->bytes + d->offset, len);
      last = body[len - 1];
      served++;
    }
    if (!(d->length & 0x8000))
      break;
    d = (void *)(counter + 1);
  }
  return last << 8 | served;
}

char LICENSE[] SEC("license") = "GPL";
