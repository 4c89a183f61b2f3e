// What is shared for size must not join calls or accesses that the kernel
// rewrites for what it sees at each. Each program returns 8.
//
// RUN: %bpf-cc -Os -mllvm -bpf-verify=off %s | kernel-run --from 6.1 --returns 8
// RUN: %bpf-cc -Os -mllvm -bpf-verify=off -DOBJECTS %s \
// RUN:   | kernel-run --from 6.12 --returns 8

// Only newer headers have this struct.
#define bpf_refcount unused_refcount
#include <linux/bpf.h>
#undef bpf_refcount

#include <bpf/bpf_helpers.h>

__u64 calls, total, last, peak;

#ifdef OBJECTS
void *bpf_obj_new_impl(__u64 type, void *meta) __ksym;
void bpf_obj_drop_impl(void *object, void *meta) __ksym;
void *bpf_refcount_acquire_impl(void *object, void *meta) __ksym;
#define NEW(T) bpf_obj_new_impl(__builtin_btf_type_id(*(T *)0, 0), 0)

struct bpf_refcount {
  __u32 : 32;
} __attribute__((aligned(4)));
struct count_first {
  struct bpf_refcount count;
  int value;
};
struct count_last {
  int value;
  struct bpf_refcount count;
};
int never;

static __always_inline void put(void *object, unsigned n) {
  calls++, total += n, last = bpf_ktime_get_ns();
  peak = total * calls + (last >> 3);
  bpf_obj_drop_impl(object, 0);
}

SEC("tc") int two_types(struct __sk_buff *skb) {
  struct count_last *object = NEW(struct count_last);
  if (!object)
    return 0;
  object->value = 8;
  struct count_last *again = bpf_refcount_acquire_impl(object, 0);
  put(object, skb->len);
  if (!again)
    return 0;
  int value = again->value;
  bpf_obj_drop_impl(again, 0);
  if (never) {
    void *other = NEW(struct count_first);
    if (other)
      put(other, skb->len);
    if ((other = NEW(struct count_first)))
      put(other, skb->mark);
  }
  return value;
}
#endif

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 4);
  __type(key, int);
  __type(value, long);
} first SEC(".maps"), second SEC(".maps");

static long visit(void *map, int *key, long *value, int *count) {
  ++*count;
  return 0;
}

static __always_inline int count_elements(void *map) {
  int count = 0;
  bpf_for_each_map_elem(map, visit, &count, 0);
  calls++, total += count, last = bpf_ktime_get_ns();
  return count;
}

SEC("tc") int two_maps(struct __sk_buff *skb) {
  return count_elements(&first) + count_elements(&second);
}

static __always_inline void note(struct bpf_sock *sk) {
  calls++, total += sk->src_port + sk->dst_port;
  last ^= sk->src_ip4 + sk->dst_ip4;
  peak = sk->family + sk->state;
}

SEC("tc") int two_views(struct __sk_buff *skb) {
  struct bpf_sock *sk = skb->sk;
  if (sk) {
    note(sk);
    if ((sk = bpf_sk_fullsock(sk)))
      note(sk);
  }
  return 8;
}

char LICENSE[] SEC("license") = "GPL";
