// A loader may change a volatile table, so its default values bound nothing.
// Here the last entry becomes 40.
//
// RUN: %bpf-cc %s > %t.o
// RUN: printf '\1\2\3\50' > %t.rodata
// RUN: llvm-objcopy --update-section .rodata=%t.rodata %t.o
// RUN: kernel-run --from 6.1 --returns 2672 %t.o

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

const volatile __u8 slot_of[4] = {1, 2, 3, 4};
__u8 weight[64] = {[1] = 1, [2] = 1, [3] = 1, [4] = 1, [40] = 100};

static int get(const __u8 *table, int i) { return table[i]; }

SEC("xdp") int program(struct xdp_md *ctx) {
  __u8 *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
  long length = end - data, sum = 0;
  if (length > 200)
    length = 200;
  for (long i = 0; i < length; i += 1 + (data[i] & 1)) {
    int slot = get((const __u8 *)slot_of, data[i] & 3);
    sum += data[length - 1 - i] + (slot < 64 ? weight[slot] : 0);
  }
  return sum;
}

char LICENSE[] SEC("license") = "GPL";
