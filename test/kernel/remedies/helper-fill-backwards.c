// Has a helper fill a buffer backwards, with offset + length within it.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 338
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct buffer {
  char text[256];
};
struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct buffer);
} scratch SEC(".maps");
char name[64] = "passwd";
__u32 lengths[3] = {6, 3, 2};

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u32 zero = 0, pos = 255;
  struct buffer *b = bpf_map_lookup_elem(&scratch, &zero);
  if (!b)
    return 0;
  for (int i = 0; i < 3; i++) {
    __u32 len = lengths[i];
    if (len > 63 || len + 1 > pos)
      break;
    pos -= len;
    bpf_probe_read_kernel(b->text + pos, len, name);
    b->text[--pos] = '/';
  }
  return pos + b->text[250];
}

char LICENSE[] SEC("license") = "GPL";
