// Refuses Git pushes that delete a protected branch.
// packet: 02000000000102000000000208004500010c1234400040063b7cc0000201c6336407a02824ca102030400000004d50182000000000003030373561616161616161616161616161616161616161616161616161616161616161616161616161616161206262626262626262626262626262626262626262626262626262626262626262626262626262626220726566732f68656164732f746f70696300207265706f72742d7374617475733030366263636363636363636363636363636363636363636363636363636363636363636363636363636363203030303030303030303030303030303030303030303030303030303030303030303030303030303020726566732f68656164732f72656c656173652f320a30303030
// returns: 514

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define ID_LEN 40
#define REF_AT (2 * ID_LEN + 2)
char protected[3][24] = {"refs/heads/main", "refs/heads/release/*",
                         "refs/tags/*"};

static void *tcp_data(void *data, void *data_end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = data + sizeof(*eth);
  if ((void *)(ip + 1) > data_end)
    return NULL;
  if (eth->h_proto != bpf_htons(ETH_P_IP) || ip->protocol != IPPROTO_TCP ||
      ip->ihl < 5)
    return NULL;
  struct tcphdr *tcp = (void *)ip + 4 * ip->ihl;
  if ((void *)(tcp + 1) > data_end || bpf_ntohs(tcp->dest) != port)
    return NULL;
  void *body = (void *)tcp + 4 * tcp->doff;
  return body <= data_end ? body : NULL;
}

static int line_length(const char *p) {
  int len = 0;
  for (int i = 0; i < 4; i++) {
    char c = p[i];
    if (c >= '0' && c <= '9')
      len = len * 16 + c - '0';
    else if (c >= 'a' && c <= 'f')
      len = len * 16 + c - 'a' + 10;
    else
      return -1;
  }
  return len;
}

static bool null_id(const char *id) {
  for (int i = 0; i < ID_LEN; i++)
    if (id[i] != '0')
      return false;
  return true;
}

static bool is_protected(const char *ref, int len) {
  for (int k = 0; k < 3; k++)
    for (int i = 0; i < sizeof(protected[k]); i++) {
      char c = protected[k][i];
      if (c == '*' || (!c && i == len))
        return true;
      if (i == len || c != ref[i])
        break;
    }
  return false;
}

SEC("tc")
int git_push(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  const char *p = tcp_data(data, data_end, 9418), *end = data_end;
  if (!p)
    return 0;
  int commands = 0, refused = 0;
  while (end - p >= 4 && commands < 16) {
    int size = line_length(p);
    if (!size)
      break;
    if (size < 4 + REF_AT || size > end - p)
      return 1;
    const char *line = p + 4, *ref = line + REF_AT;
    int len = 0;
    p += size;
    while (ref + len < p && ref[len] && ref[len] != '\n')
      len++;
    if (null_id(line + ID_LEN + 1) && is_protected(ref, len))
      refused |= 1 << commands;
    commands++;
  }
  return refused << 8 | commands;
}

char LICENSE[] SEC("license") = "GPL";
