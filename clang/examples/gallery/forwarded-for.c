// Walks an X-Forwarded-For list backwards to the first untrusted address.
// packet: 02000000000102000000000288b53139382e35312e3130302e342c203230332e302e3131332e37372c31302e312e322e33202c2031302e302e302e31
// returns: 1258320207

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

__u32 trusted_network = 0x0a000000;
__u32 trusted_mask = 0xff000000;

static bool parse_address(const char *s, const char *stop, __u32 *out) {
  while (s < stop && *s == ' ')
    s++;
  while (stop > s && stop[-1] == ' ')
    stop--;
  __u32 address = 0, octet = 0, dots = 0, digits = 0;
  for (; s < stop; s++) {
    if (*s == '.' && digits) {
      address = address << 8 | octet;
      octet = digits = 0;
      dots++;
    } else if (*s >= '0' && *s <= '9') {
      octet = octet * 10 + *s - '0';
      if (++digits > 3 || octet > 255)
        return false;
    } else {
      return false;
    }
  }
  *out = address << 8 | octet;
  return dots == 3 && digits;
}

SEC("xdp")
int forwarded_for(struct xdp_md *ctx) {
  const char *list = (char *)(long)ctx->data + ETH_HLEN;
  const char *stop = (char *)(long)ctx->data_end;

  for (int hops = 0; stop > list; hops++) {
    const char *start = stop;
    while (start > list && start[-1] != ',')
      start--;
    __u32 address;
    if (!parse_address(start, stop, &address))
      return 1;
    if ((address & trusted_mask) != trusted_network)
      return (address + hops) & 0x7fffffff;
    stop = start - 1;
  }
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
