// Refuses hot-plugged USB interfaces by the product and class in their uevent.
// packet: 02000000000102000000000288b5616464402f646576696365732f757362312f312d322f312d323a312e3000414354494f4e3d6164640053554253595354454d3d7573620050524f445543543d3436642f633532622f3132313100494e544552464143453d332f312f32005345514e554d3d3434313100
// returns: 74302766

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 128);
  __type(key, __u32);
  __type(value, __u8);
} trusted SEC(".maps");

static int is_digit(int c) { return c >= '0' && c <= '9'; }

static int starts(const __u8 *p, const __u8 *end, const char *word) {
  for (; *word; p++, word++)
    if (p >= end || *p != *word)
      return 0;
  return 1;
}

static __u8 *find(__u8 *p, __u8 *end, char c) {
  while (p < end && *p != c)
    p++;
  return p;
}

// Reads up to three numbers with slashes between them.
static int triple(const __u8 *p, const __u8 *end, __u32 base, __u32 out[3]) {
  int n = 0;
  out[0] = out[1] = out[2] = 0;
  for (; p < end; p++) {
    if (*p == '/') {
      if (++n == 3)
        return 0;
      continue;
    }
    __u32 digit = is_digit(*p) ? *p - '0' : *p >= 'a' ? *p - 'a' + 10 : base;
    if (digit >= base)
      return 0;
    out[n] = out[n] * base + digit;
    if (out[n] > 0xffff)
      return 0;
  }
  return n == 2;
}

SEC("tc")
int uevent_usb_policy(struct __sk_buff *skb) {
  if (bpf_skb_pull_data(skb, skb->len))
    return 0;
  __u8 *data = (__u8 *)(long)skb->data;
  __u8 *end = (__u8 *)(long)skb->data_end;
  __u8 *p = data + ETH_HLEN;
  if (p >= end)
    return 0;

  if (!starts(p, end, "add@"))
    return 0;
  __u32 product[3], class[3];
  int usb = 0, have_product = 0, have_class = 0;
  for (__u8 *stop; (stop = find(p, end, 0)) < end; p = stop + 1) {
    if (starts(p, stop, "SUBSYSTEM=usb"))
      usb = stop - p == 13;
    else if (starts(p, stop, "PRODUCT="))
      have_product = triple(p + 8, stop, 16, product);
    else if (starts(p, stop, "INTERFACE="))
      have_class = triple(p + 10, stop, 10, class);
  }
  if (!usb || !have_class)
    return 0;
  if (!have_product)
    return 1;
  __u32 id = product[0] << 16 | product[1];
  int keyboard = class[0] == 3 && class[2] == 1, storage = class[0] == 8;
  if ((keyboard || storage) && !bpf_map_lookup_elem(&trusted, &id))
    return 1;
  return (id + class[0]) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
