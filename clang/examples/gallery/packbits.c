// Expands a run-length encoded scan line into a map.
// packet: 02000000000102000000000288b5feaa0280002afdaa0380002a22f7aa80e001
// returns: 395592304

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct line {
  __u32 len;
  __u8 pixel[1024];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct line);
} lines SEC(".maps");

static int unpack(const __u8 *in, const __u8 *in_end, __u8 *out, int room) {
  int n = 0;
  while (in < in_end) {
    int control = (__s8)*in++;
    if (control >= 0) {
      int count = control + 1;
      if (count > in_end - in || count > room - n)
        return -1;
      __builtin_memcpy(out + n, in, count);
      in += count;
      n += count;
    } else if (control != -128) {
      int count = 1 - control;
      if (in == in_end || count > room - n)
        return -1;
      __builtin_memset(out + n, *in++, count);
      n += count;
    }
  }
  return n;
}

SEC("xdp")
int packbits(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u32 zero = 0;
  struct line *line = bpf_map_lookup_elem(&lines, &zero);
  if (!line)
    return 0;
  int n = unpack(data + ETH_HLEN, end, line->pixel, sizeof(line->pixel));
  if (n < 0)
    return 1;
  line->len = n;

  __u32 hash = n;
  for (int i = 0; i < n; i++)
    hash = hash * 31 + line->pixel[i];
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
