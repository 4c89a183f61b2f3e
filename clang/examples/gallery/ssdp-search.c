// Lets an SSDP search through only if it asks for a service that is offered.
// packet: 02000000000102000000000208004500008b1234400040113bf2c0000201c63364079c40076c007700004d2d534541524348202a20485454502f312e310d0a486f73743a203233392e3235352e3235352e3235303a313930300d0a4d414e3a2022737364703a646973636f766572220d0a6d783a20330d0a53543a2075726e3a6c616e3a736572766963653a5072696e7465723a310d0a0d0a
// returns: 66306

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

char offered[4][32] = {"upnp:rootdevice", "urn:lan:service:Scanner:1",
                       "urn:lan:service:Printer:1"};
// Returns the number of payload bytes copied, or 0.
static __u32 read_datagram(struct __sk_buff *skb, void *to, __u32 room) {
  struct iphdr ip;
  if (skb->protocol != bpf_htons(ETH_P_IP) ||
      bpf_skb_load_bytes(skb, ETH_HLEN, &ip, sizeof(ip)) < 0 ||
      ip.protocol != IPPROTO_UDP)
    return 0;
  __u32 at = ETH_HLEN + 4 * ip.ihl + sizeof(struct udphdr);
  if (skb->len <= at)
    return 0;
  __u32 n = skb->len - at;
  if (n > room)
    n = room;
  return bpf_skb_load_bytes(skb, at, to, n) < 0 ? 0 : n;
}

// Returns the value if the line is the named header.
static char *header(char *line, const char *name) {
  for (; *name; name++, line++)
    if ((*line | 32) != *name)
      return NULL;
  if (*line++ != ':')
    return NULL;
  while (*line == ' ')
    line++;
  return line;
}

SEC("tc")
int ssdp_search(struct __sk_buff *skb) {
  char text[200];
  __u32 len = read_datagram(skb, text, sizeof(text) - 1);
  if (len < 10 || __builtin_memcmp(text, "M-SEARCH *", 10))
    return 0;
  text[len] = 0;
  char *target = NULL, *line = text, *value;
  int wait = 0;
  bool discover = false;
  for (__u32 i = 0; i + 1 < len; i++) {
    if (text[i] != '\r' || text[i + 1] != '\n')
      continue;
    text[i] = 0;
    if ((value = header(line, "st")))
      target = value;
    else if ((value = header(line, "mx")))
      wait = *value - '0';
    else if ((value = header(line, "man")))
      discover = !__builtin_strcmp(value, "\"ssdp:discover\"");
    line = text + i + 2;
  }
  if (!discover || !target || !*target || wait < 1 || wait > 5)
    return 1;
  for (int i = 0; i < 4; i++)
    if (!__builtin_strncmp(offered[i], target, sizeof(offered[i])))
      return 1 << 16 | wait << 8 | i;
  return 2;
}

char LICENSE[] SEC("license") = "GPL";
