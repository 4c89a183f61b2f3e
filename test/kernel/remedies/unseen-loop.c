// The model cannot follow this callback past its kfunc. For an old kernel's sake
// it must not become a loop, whose end the new ones would not find.
//
// RUN: %bpf-cc -w %s | kernel-run --from 6.12 --returns 1

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "GPL";

int bpf_dynptr_from_skb(struct __sk_buff *, __u64,
                        struct bpf_dynptr *) __weak __ksym;
void *bpf_dynptr_slice(const struct bpf_dynptr *, __u32, void *, __u32)
__weak __ksym;

struct walk {
  struct bpf_dynptr *packet;
  __u32 at;
};

static long skip_option(__u32 round, struct walk *walk) {
  __u8 copy[2], *option = bpf_dynptr_slice(walk->packet, walk->at, copy, 2);
  if (!option || !option[0])
    return 1;
  if (option[0] == 1) {
    walk->at++;
    return 0;
  }
  if (option[1] < 2)
    return 1;
  walk->at += option[1];
  return 0;
}

SEC("tc") int options(struct __sk_buff *skb) {
  struct bpf_dynptr packet;
  if (bpf_dynptr_from_skb(skb, 0, &packet))
    return 0;
  struct walk walk = {&packet};
  bpf_loop(skb->len, skip_option, &walk, 0);
  skb->mark = walk.at;
  return 1;
}
