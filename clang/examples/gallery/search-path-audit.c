// Scores the PATH of a new process for relative, writable and repeated directories.
// packet: 02000000000102000000000288b5484f4d453d2f726f6f74004c414e473d4300504154483d2f7573722f62696e3a2f746d702f746f6f6c733a3a2f62696e3a2f7573722f62696e2f3a6e6f64655f6d6f64756c65732f2e62696e005445524d3d787465726d00
// returns: 84017409

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define MAX_DIRECTORIES 24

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

static int under(const __u8 *p, const __u8 *end, const char *directory) {
  for (; *directory; directory++)
    if (p == end || *p++ != *directory)
      return 0;
  return p == end || *p == '/';
}

SEC("xdp")
int search_path_audit(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u8 *p = data + ETH_HLEN;
  if (p >= end)
    return 0;

  while (!starts(p, end, "PATH=")) {
    p = find(p, end, 0);
    if (p == end)
      return 0;
    p++;
  }
  p += 5;
  end = find(p, end, 0);
  __u32 seen[MAX_DIRECTORIES];
  int count = 0, relative = 0, writable = 0, repeated = 0;
  for (;;) {
    __u8 *stop = find(p, end, ':'), *last = stop;
    while (last - p > 1 && last[-1] == '/')
      last--;
    if (p == last || *p != '/')
      relative++;
    else if (under(p, last, "/tmp") || under(p, last, "/var/tmp") ||
             under(p, last, "/dev/shm"))
      writable++;
    __u32 hash = 0;
    while (p < last)
      hash = hash * 131 + *p++;
    int i = 0;
    while (i < count && seen[i] != hash)
      i++;
    if (i < count)
      repeated++;
    else if (count == MAX_DIRECTORIES)
      return 1;
    else
      seen[count++] = hash;
    if (stop == end)
      break;
    p = stop + 1;
  }
  return count << 24 | relative << 16 | writable << 8 | repeated;
}

char LICENSE[] SEC("license") = "GPL";
