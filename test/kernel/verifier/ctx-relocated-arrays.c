// An array in a relocatable context, used through an index or a pointer. The
// declaration has it at another offset than the kernel has.
//
// RUN: %bpf-cc -g %s | kernel-run --returns 1
// RUN: %bpf-cc -g -mcpu=v1 -Os %s | kernel-run --returns 1

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct __sk_buff___local {
  __u32 cb[5];
} __attribute__((preserve_access_index));

volatile __u32 two = 2;

static __always_inline void fill(struct __sk_buff___local *skb) {
  for (int i = 0; i < 5; i++)
    skb->cb[i] = 10 + i;
  barrier();
}

SEC("tc") int indexed(struct __sk_buff___local *skb) {
  fill(skb);
  skb->cb[two & 3] += 100;
  barrier();
  return skb->cb[2] == 112 && skb->cb[(two + 1) & 3] == 13;
}

SEC("tc") int counted(struct __sk_buff___local *skb) {
  fill(skb);
  __u32 sum = 0, count = two + 1;
  for (__u32 i = 0; i < 5 && i < count; i++)
    sum += skb->cb[i];
  return sum == 33;
}

SEC("tc") int pointed(struct __sk_buff___local *skb) {
  fill(skb);
  __u32 *middle = &skb->cb[2];
  return middle[-1] == 11 && middle[2] == 14;
}

__u32 saved[5];

SEC("tc") int copied(struct __sk_buff___local *skb) {
  fill(skb);
  __builtin_memcpy(saved, skb->cb, sizeof(saved));
  __builtin_memset(skb->cb, 0, sizeof(saved));
  barrier();
  return saved[0] == 10 && saved[4] == 14 && !skb->cb[3];
}

SEC("tc") int copied_from_choice(struct __sk_buff___local *skb) {
  fill(skb);
  __builtin_memcpy(saved, two ? &skb->cb[2] : &skb->cb[1], 12);
  barrier();
  return saved[0] == 12 && saved[2] == 14;
}

SEC("tc") int copied_to_choice(struct __sk_buff *skb) {
  saved[2] = 7;
  __builtin_memcpy(&skb->cb[two & 2], saved, 12);
  barrier();
  return skb->cb[4] == 7;
}

struct bpf_sock___local {
  __u32 src_ip6[4];
} __attribute__((preserve_access_index));

SEC("tc") int of_socket(struct __sk_buff *skb) {
  struct bpf_sock *common = skb->sk;
  struct bpf_sock___local *full = common ? (void *)bpf_sk_fullsock(common) : 0;
  if (full)
    __builtin_memcpy(saved, full->src_ip6, sizeof(full->src_ip6));
  return 1;
}

SEC("tc") int overlaid(struct __sk_buff *skb) {
  struct __sk_buff___whole {
    __u32 before[12], cb[5];
  } __attribute__((preserve_access_index)) *whole = (void *)skb;
  ((__u16 *)whole->cb)[3] = 0x1234;
  barrier();
  return skb->cb[1] == 0x12340000;
}

const volatile int setting = 3;

SEC("tc") int chosen_by_setting(struct __sk_buff___local *skb) {
  fill(skb);
  return skb->cb[setting] == 13;
}

// The loader would scale an index by the kernel's elements.
SEC("tc") int other_elements(struct __sk_buff *skb) {
  struct __sk_buff___bytes {
    __u8 before[48], cb[20];
  } __attribute__((preserve_access_index)) *view = (void *)skb;
  skb->cb[0] = 0x04030201;
  skb->cb[1] = 0x55;
  barrier();
  __u8 start[2];
  __builtin_memcpy(start, view->cb, sizeof(start));
  return start[1] == 2;
}
