// Orders a batch of packet descriptors by deficit round robin.
// packet: 02000000000102000000000288b5000005dc000000c80001004000020384000100400002038400030578000102bc0000012c
// returns: 202886202
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define QUEUES 4
#define DEPTH 8
#define QUANTUM 500

struct descriptor {
  __be16 queue, size;
};

struct queue {
  __u16 size[DEPTH];
  __u8 head, tail;
  __u32 deficit;
};

SEC("xdp")
int deficit_round_robin(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *end = (void *)(long)ctx->data_end;
  struct queue queues[QUEUES] = {};
  int waiting = 0;

  for (struct descriptor *d = data + ETH_HLEN; (void *)(d + 1) <= end; d++) {
    __u16 index = bpf_ntohs(d->queue), size = bpf_ntohs(d->size);
    if (index >= QUEUES || size > 1514 || queues[index].tail == DEPTH)
      continue;
    struct queue *q = &queues[index];
    q->size[q->tail++] = size;
    waiting++;
  }

  __u32 order = 0;
  for (int turn = 0; waiting > 0; turn = (turn + 1) % QUEUES) {
    struct queue *q = &queues[turn];
    if (q->head == q->tail)
      continue;
    q->deficit += QUANTUM;
    while (q->head < q->tail && q->size[q->head] <= q->deficit) {
      q->deficit -= q->size[q->head++];
      waiting--;
      order = order * 5 + turn + q->deficit;
    }
  }
  return order & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
