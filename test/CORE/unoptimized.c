// At -O0 too the fictitious load goes and the offset folds, without which the
// verifier would refuse these accesses to the context.
// DEFINE: %{run} = kernel-run --returns 5
// RUN: %bpf-cc -O0 -mcpu=v2 %s | %{run}
// RUN: %bpf-cc -O0 -mcpu=v3 %s | %{run}
// RUN: %bpf-cc -emit-llvm %s | llc -O0 -mcpu=v2 -filetype=obj | %{run}
// RUN: %bpf-cc -emit-llvm %s | llc -O0 -mcpu=v4 -filetype=obj | %{run}
// RUN: %bpf-cc -DOPTNONE %s | %{run}

// Not the kernel's layout.
struct __sk_buff {
  unsigned priority, mark;
} __attribute__((preserve_access_index));

#ifdef OPTNONE
__attribute__((optnone))
#endif
__attribute__((section("tc"))) int fields(volatile struct __sk_buff *skb) {
  skb->mark = 2;
  skb->priority = skb->mark + 1;
  return skb->priority + skb->mark;
}
