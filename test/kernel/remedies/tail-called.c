// A remedy for one program leaves alone the programs that it may tail-call.
//
// RUN: %bpf-cc %s > %t.o
// RUN: bpf-verify %t.o
// RUN: %bpf-cc -mllvm -bpf-verify=off %s > %t.plain.o
// DEFINE: %{show} = llvm-objdump -d --section=tc/next
// RUN: %{show} - < %t.o > %t.remedied
// RUN: %{show} - < %t.plain.o | diff - %t.remedied

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__u8 text[64];
unsigned from = 3, count = 5;

SEC("classifier") int next(struct __sk_buff *skb) {
  return text[skb->mark & 31] + text[skb->priority & 15];
}

struct {
  __uint(type, BPF_MAP_TYPE_PROG_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __array(values, int(struct __sk_buff *));
} programs SEC(".maps") = {.values = {next}};

SEC("tc") int first(struct __sk_buff *skb) {
  unsigned start = from, length = count;
  if (start > 63 || length > 63 || start + length > 63)
    return 1;
  bpf_tail_call(skb, &programs,
                text[start + length] + text[start + length / 2]);
  return 0;
}
