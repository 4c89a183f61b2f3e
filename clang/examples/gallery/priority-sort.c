// Orders the messages of a batch by priority with a stable counting sort.
// packet: 02000000000102000000000288b510f5b165224a58b791df6af1d8303e61cdc4bb86c3d1c427103c344c4189eb2f1e7bd5d47e446fcec2a3d811736110e5781bcccea696762e6116c6e9c92d99bf35
// returns: 904121924
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define PRIORITIES 8
#define MAX_MESSAGES 48

struct message {
  __u8 tos, channel;
  __be16 id;
};

static int priority(const struct message *m) { return m->tos >> 5; }

SEC("xdp")
int priority_sort(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  if (data + ETH_HLEN + 1 > end)
    return 0;
  int count = data[ETH_HLEN];
  struct message *in = (void *)(data + ETH_HLEN + 1);
  if (count > MAX_MESSAGES || (__u8 *)(in + count) > end)
    return 1;

  __u8 start[PRIORITIES + 1] = {};
  for (int i = 0; i < count; i++)
    start[priority(&in[i]) + 1]++;
  for (int p = 1; p <= PRIORITIES; p++)
    start[p] += start[p - 1];

  struct message sorted[MAX_MESSAGES];
  for (int i = 0; i < count; i++)
    sorted[start[priority(&in[i])]++] = in[i];
  __builtin_memcpy(in, sorted, count * sizeof(*in));

  __u32 hash = 0;
  for (int i = 0; i < count; i++)
    hash = hash * 31 + bpf_ntohs(in[i].id);
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
