// A program whose proof fails after the optimizer is compiled from the IR
// before it. Its neighbour keeps its optimized code.
//
// RUN: %bpf-cc %s > %t.o
// RUN: kernel-run %t.o --from 6.1 --returns 7
// RUN: %bpf-cc -mllvm -bpf-keep-source=false %s > %t.once.o
// RUN: kernel-run %t.once.o --kernel 6.12 --program comment --rejected .
// RUN: llvm-objcopy -O binary -j tc %t.o %t.code
// RUN: llvm-objcopy -O binary -j tc %t.once.o %t.once.code
// RUN: test -s %t.code && cmp %t.code %t.once.code
//
// A second run of the optimizer would lack the passes of a plugin.
// RUN: %bpf-cc -### -fpass-plugin=p.so %s 2>&1 | not grep bpf-keep-source
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

unsigned one = 1;

static int add_up(unsigned step) {
  int sum = 0;
  for (int i = 0; i < 7; i++)
    sum += step;
  return sum;
}

// Byte i of the packet is i.
SEC("xdp") int comment(struct xdp_md *ctx) {
  const __u8 *data = (__u8 *)(long)ctx->data,
             *data_end = (__u8 *)(long)ctx->data_end;
  if (data + 5 > data_end)
    return 0;
  const char *text = (char *)data + 5;
  int end = (data[0] << 16 | data[1] | data[2] << 4) - 1;
  if (end > (char *)data_end - text)
    return 0;
  while (end > 0 && (text[end - 1] == ';' || text[end - 1] == ' '))
    end--;
  if (end < 4 || text[end - 1] == '/')
    return 0;
  end -= 2;
  int at = end - 2;
  while (at >= 0 && (text[at] != 6 || text[at + 1] != 7))
    at--;
  return at < 0 ? 0 : add_up(at);
}

SEC("tc") int neighbour(struct __sk_buff *skb) { return add_up(one); }

char LICENSE[] SEC("license") = "GPL";
