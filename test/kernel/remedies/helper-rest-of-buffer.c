// Gives a helper the rest of a buffer, from a running offset.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 11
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
char words[3][8] = {"ls", "-l", "/srv"};

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u32 zero = 0, off = 0;
  struct buffer *b = bpf_map_lookup_elem(&scratch, &zero);
  if (!b)
    return 0;
  for (int i = 0; i < 3 && off < sizeof b->text; i++) {
    long n = bpf_probe_read_kernel_str(b->text + off, sizeof b->text - off,
                                       words[i]);
    if (n <= 0)
      break;
    off += n;
  }
  return off;
}

char LICENSE[] SEC("license") = "GPL";
