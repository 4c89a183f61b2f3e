// A stop ends the whole program from any depth, and releases what is held on
// the way. Otherwise the kernel would refuse these, or they would return 1.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 2
// RUN: %bpf-cc -mcpu=v2 -O0 %s | kernel-run --returns 2
// RUN: %bpf-cc -DINDEX=1 %s | kernel-run --returns 1
// RUN: %bpf-cc -DSINCE=519 %s | kernel-run --returns 2 --from 5.19
// RUN: %bpf-cc -DSINCE=519 -DINDEX=1 %s | kernel-run --returns 1 --from 5.19
// RUN: %bpf-cc -DSINCE=604 %s | kernel-run --returns 2 --from 6.4
// RUN: %bpf-cc -DSINCE=604 -DINDEX=1 %s | kernel-run --returns 1 --from 6.4

#include <linux/bpf.h>
#include <linux/version.h>
#include <bpf/bpf_helpers.h>

#define PROGRAM(name) SEC("tc") int name(struct __sk_buff *skb)
#ifndef INDEX
#define INDEX 1000
#endif

static const char *const names[] = {"tcp", "udp", "icmp"};
volatile __u32 chosen = INDEX, yes = 1;
volatile char seen;
// Stops, or finds "udp".
#define IS_UDP() (names[chosen][0] == 'u')

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 4096);
} events SEC(".maps");

static __noinline int is_udp(void) { return IS_UDP(); }

#ifndef SINCE
static __noinline const char *name_of(long a, long b, long c, long d, long e) {
  return names[a + b + c + d + e];
}
static __noinline void look(void) {
  seen = *name_of(chosen, yes, yes, -(long)yes, -(long)yes);
}
PROGRAM(static_functions) {
  look();
  return 1;
}

__noinline int global_narrow(void) { return is_udp(); }
__noinline long global_wide(void) { return (long)global_narrow() << 40; }
PROGRAM(global_functions) { return global_wide() ? 1 : 7; }

PROGRAM(record) {
  int *event = bpf_ringbuf_reserve(&events, sizeof *event, 0);
  if (!event)
    return 7;
  *event = is_udp();
  bpf_ringbuf_submit(event, 0);
  return 1;
}

PROGRAM(record_not_yet_tested) {
  int *event = bpf_ringbuf_reserve(&events, sizeof *event, 0);
  seen = IS_UDP();
  if (event)
    bpf_ringbuf_submit(event, 0);
  return 1;
}

PROGRAM(record_sometimes_released) {
  int *event = bpf_ringbuf_reserve(&events, sizeof *event, 0);
  if (!event)
    return 7;
  __u32 level = yes;
  if (level > 5)
    bpf_ringbuf_discard(event, 0);
  seen = IS_UDP();
  if (level <= 5)
    bpf_ringbuf_submit(event, 0);
  return 1;
}

static __noinline int *begin(void) {
  return bpf_ringbuf_reserve(&events, sizeof(int), 0);
}
static __noinline void end(int *event) {
  *event = IS_UDP();
  bpf_ringbuf_submit(event, 0);
}
PROGRAM(record_across_functions) {
  int *event = begin();
  if (!event)
    return 7;
  end(event);
  return 1;
}

PROGRAM(socket) {
  struct bpf_sock_tuple tuple = {};
  struct bpf_sock *socket =
      yes ? bpf_sk_lookup_tcp(skb, &tuple, sizeof tuple.ipv4, -1, 0)
          : bpf_sk_lookup_udp(skb, &tuple, sizeof tuple.ipv4, -1, 0);
  if (!socket)
    return IS_UDP();
  seen = IS_UDP();
  bpf_sk_release(socket);
  return 1;
}

struct guarded {
  struct bpf_spin_lock lock;
  int value;
};
struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, int);
  __type(value, struct guarded);
} shared SEC(".maps");

PROGRAM(lock_and_record) {
  int key = 0;
  struct guarded *guarded = bpf_map_lookup_elem(&shared, &key);
  int *event = guarded ? bpf_ringbuf_reserve(&events, 4, 0) : 0;
  if (!event)
    return 7;
  bpf_spin_lock(&guarded->lock);
  guarded->value = IS_UDP();
  bpf_spin_unlock(&guarded->lock);
  bpf_ringbuf_submit(event, 0);
  return 1;
}

#elif SINCE == 519
static long count(__u32 index, int *sum) {
  *sum += is_udp();
  return 0;
}
PROGRAM(callback) {
  int sum = 0;
  bpf_loop(3, count, &sum, 0);
  count(0, &sum);
  seen = sum;
  return seen == 4 ? 1 : 7;
}

static long without_context(__u32 index) { return !IS_UDP(); }
PROGRAM(callback_without_context) {
  return bpf_loop(3, without_context, 0, 0) == 3;
}

PROGRAM(dynptr) {
  struct bpf_dynptr event;
  bpf_ringbuf_reserve_dynptr(&events, 8, 0, &event);
  seen = IS_UDP();
  bpf_ringbuf_submit_dynptr(&event, 0);
  return 1;
}

#else
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 4, 0)
struct bpf_iter_num {
  __u64 opaque[1];
};
#endif
int bpf_iter_num_new(struct bpf_iter_num *, int, int) __ksym;
int *bpf_iter_num_next(struct bpf_iter_num *) __ksym;
void bpf_iter_num_destroy(struct bpf_iter_num *) __ksym;
void bpf_rcu_read_lock(void) __ksym;
void bpf_rcu_read_unlock(void) __ksym;
void *bpf_obj_new_impl(__u64, void *) __ksym;

PROGRAM(iterator_under_rcu) {
  struct bpf_iter_num numbers;
  bpf_rcu_read_lock();
  bpf_iter_num_new(&numbers, 0, 3);
  while (bpf_iter_num_next(&numbers))
    seen = is_udp();
  bpf_iter_num_destroy(&numbers);
  bpf_rcu_read_unlock();
  return 1;
}

struct node {
  long value;
};
void bpf_obj_drop_impl(void *, void *) __ksym;
PROGRAM(object) {
  struct node *node =
      bpf_obj_new_impl(__builtin_btf_type_id(*(struct node *)0, 0), 0);
  if (!node)
    return 7;
  node->value = IS_UDP();
  bpf_obj_drop_impl(node, 0);
  return 1;
}
#endif

char LICENSE[] SEC("license") = "GPL";
