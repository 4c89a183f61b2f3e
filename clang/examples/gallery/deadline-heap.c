// Holds jobs in a binary heap by deadline and releases those that are due.
// packet: 02000000000102000000000288b532000000460000000100000014000000020000005a000000030000002d000000040000000a0000000500000037000000060000001e00000007000000
// returns: 5274

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define CAPACITY 128

struct job {
  __u32 deadline, id;
};

struct heap {
  __u32 size;
  struct job jobs[CAPACITY];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct heap);
} heaps SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_QUEUE);
  __uint(max_entries, 256);
  __type(value, __u32);
} due SEC(".maps");

static void push(struct heap *h, struct job job) {
  __u32 i = h->size++;
  while (i && h->jobs[(i - 1) / 2].deadline > job.deadline) {
    h->jobs[i] = h->jobs[(i - 1) / 2];
    i = (i - 1) / 2;
  }
  h->jobs[i] = job;
}

static struct job pop(struct heap *h) {
  struct job top = h->jobs[0], last = h->jobs[--h->size];
  __u32 i = 0, child;
  while ((child = 2 * i + 1) < h->size) {
    if (child + 1 < h->size &&
        h->jobs[child + 1].deadline < h->jobs[child].deadline)
      child++;
    if (last.deadline <= h->jobs[child].deadline)
      break;
    h->jobs[i] = h->jobs[child];
    i = child;
  }
  h->jobs[i] = last;
  return top;
}

SEC("tc")
int deadline_heap(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  __u32 *now = data + ETH_HLEN, zero = 0, order = 0;
  struct heap *h = bpf_map_lookup_elem(&heaps, &zero);
  if ((void *)(now + 1) > data_end || !h || h->size > CAPACITY)
    return 0;
  for (struct job *j = (void *)(now + 1);
       (void *)(j + 1) <= data_end && h->size < CAPACITY; j++)
    push(h, *j);
  while (h->size && h->jobs[0].deadline <= *now) {
    struct job job = pop(h);
    bpf_map_push_elem(&due, &job.id, BPF_EXIST);
    order = order * 10 + job.id;
  }
  return order & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
