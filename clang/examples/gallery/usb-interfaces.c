// Lists the interfaces of a USB configuration and distrusts a disk that also types.
// packet: 02000000000102000000000288b50902390002010080320904000002080650000705810200020007050202000200090401000103010100092111010001223f000705830308000a
// returns: 6554113

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define MAX_INTERFACES 8

enum { CONFIGURATION = 2, INTERFACE = 4, ENDPOINT = 5 };
enum { HID = 3, STORAGE = 8 };

struct interface {
  __u8 class, subclass, protocol, endpoints;
  __u16 largest_packet;
};

struct device {
  __u16 count, milliamps;
  struct interface interfaces[MAX_INTERFACES];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 14);
} devices SEC(".maps");

SEC("tc")
int usb_interfaces(struct __sk_buff *skb) {
  __u8 buf[256];
  if (bpf_skb_load_bytes(skb, ETH_HLEN, buf, 9) || buf[1] != CONFIGURATION)
    return 0;
  int total = buf[2] | buf[3] << 8;
  if (total < 9 || total > sizeof(buf) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, buf, total))
    return 1;

  struct device d = {.milliamps = buf[8] * 2};
  struct interface *current = NULL;
  for (int pos = 0; pos + 2 <= total; pos += buf[pos]) {
    const __u8 *item = buf + pos;
    if (item[0] < 2 || pos + item[0] > total)
      return 1;
    if (item[1] == INTERFACE && item[0] >= 9) {
      if (d.count == MAX_INTERFACES)
        return 2;
      current = &d.interfaces[d.count++];
      *current = (struct interface){item[5], item[6], item[7]};
    } else if (item[1] == ENDPOINT && item[0] >= 7 && current) {
      __u16 size = (item[4] | item[5] << 8) & 0x7ff;
      current->endpoints++;
      if (size > current->largest_packet)
        current->largest_packet = size;
    }
  }

  bool keyboard = false, disk = false;
  for (int i = 0; i < d.count; i++) {
    keyboard |= d.interfaces[i].class == HID && d.interfaces[i].protocol == 1;
    disk |= d.interfaces[i].class == STORAGE;
  }
  bpf_ringbuf_output(&devices, &d, sizeof(d), 0);
  return d.milliamps << 16 | d.count << 8 | (keyboard && disk);
}

char LICENSE[] SEC("license") = "GPL";
