// Lists the imports of an uploaded WebAssembly module and counts the forbidden ones.
// packet: 0200000000010200000000020800450000641234400040063c24c0000201c6336407a0281f90102030400000004d50182000000000000061736d01000000010401600000022c0303656e76036c6f670000047761736909736f636b5f6f70656e000004776173690866645f77726974650000
// returns: 769
// flags: -mllvm -bpf-runtime-checks
// from: 6.12

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct input {
  const __u8 *at, *end;
  bool bad;
};

static const char *const forbidden[] = {"sock_", "proc_", "path_"};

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

static __u32 leb(struct input *in) {
  __u32 value = 0;
  for (int shift = 0; shift < 35 && in->at < in->end; shift += 7) {
    __u8 b = *in->at++;
    value |= (__u32)(b & 127) << shift;
    if (!(b & 128))
      return value;
  }
  in->bad = true;
  return 0;
}

static struct input sized(struct input *in) {
  __u32 len = leb(in);
  if (len > in->end - in->at) {
    in->bad = true;
    len = 0;
  }
  struct input part = {in->at, in->at + len};
  in->at += len;
  return part;
}

static bool is_forbidden(struct input name) {
  if (name.end - name.at < 5)
    return false;
  for (int i = 0; i < 3; i++)
    if (!__builtin_memcmp(name.at, forbidden[i], 5))
      return true;
  return false;
}

SEC("xdp")
int wasm_imports(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  struct input file = {tcp_data(data, data_end, 8080), data_end};
  if (!file.at || file.end - file.at < 8 ||
      __builtin_memcmp(file.at, "\0asm", 4))
    return 0;
  file.at += 8;
  __u32 functions = 0, refused = 0;
  while (file.at < file.end && !file.bad) {
    __u8 id = *file.at++;
    struct input section = sized(&file);
    if (id != 2)
      continue;
    for (__u32 n = leb(&section); n; n--) {
      sized(&section);
      struct input name = sized(&section);
      __u32 kind = leb(&section), detail = leb(&section);
      if (kind == 0) {
        functions++;
        refused += is_forbidden(name);
      } else if (kind == 2) {
        leb(&section);
        if (detail & 1)
          leb(&section);
      } else
        return 2;
      if (section.bad)
        return 1;
    }
  }
  return file.bad ? 1 : functions << 8 | refused;
}

char LICENSE[] SEC("license") = "GPL";
