// A 32-bit number is used in 64 bits and then checked. The check holds wherever
// the number goes next, without a second attempt.
//
// DEFINE: %{cc} = %bpf-cc -mllvm -bpf-verify=off %s
// RUN: %{cc} -mcpu=v3 | kernel-run --returns 1
// RUN: %{cc} -mcpu=v2 | kernel-run --returns 1
// RUN: %{cc} -mcpu=v4 | kernel-run --from 6.12 --returns 1
// RUN: %{cc} -mcpu=v3 -DRESULT -mllvm -bpf-min-kernel=6.1 | kernel-run --from 6.1 --returns 1

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "GPL";

char bytes[256] = {[1] = 1};
__u64 total, handle = 0x700000001;
__u32 verdict = 1;
int first_way = 1;

/// The verifier knows nothing of its upper half.
static __noinline __u32 get(void) { return *(volatile __u64 *)&handle; }

#ifdef RESULT
SEC("cgroup_skb/egress") int hoisted(void *ctx) {
  __u32 n = verdict;
  bpf_printk("%u", n);
  return n > 1 ? bpf_get_prandom_u32() & 1 : n;
}

SEC("cgroup_skb/egress") int result(void *ctx) {
  __u32 n = get();
  total += n;
  if (n > 1) {
    bpf_printk("wrong");
    return 0;
  }
  return n;
}

SEC("cgroup_skb/egress") int half_of_a_word(struct __sk_buff *skb) {
  __u64 word = handle;
  __u32 n = word;
  skb->mark = word >> 32;
  return n > 1 ? 1 : n;
}
#else
SEC("tc") int clamped(void *ctx) {
  __u32 n = get();
  total += n;
  if (n > 200) {
    bpf_printk("cut");
    n = 200;
  }
  return bytes[n];
}

SEC("tc") int signed_index(void *ctx) {
  int n = get();
  bpf_printk("%d", n);
  if (n < 0 || n > 200)
    return 0;
  return bytes[n];
}

static __noinline int at(__u32 n) { return bytes[n]; }

SEC("tc") int passed(void *ctx) {
  __u32 n = get();
  total += n;
  return n > 200 ? 0 : at(n);
}

// Here the bounds are those of the whole number.
SEC("tc") int checked_wide(void *ctx) {
  long n = bpf_probe_read_kernel_str(bytes + 100, 60, "");
  total = (__u32)n;
  if ((__u32)n == verdict + 1)
    return 0;
  bpf_ktime_get_ns();
  return n < 0 ? 0 : at(n);
}

SEC("tc") int in_one_arm(void *ctx) {
  __u32 n = get();
  if (first_way) {
    total += n;
    if (n > 200)
      return 0;
  } else {
    bpf_printk("other");
    if (n > 100)
      return 2;
  }
  bpf_printk("joined");
  return bytes[n];
}
#endif
