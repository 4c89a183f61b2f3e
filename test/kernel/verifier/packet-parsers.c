// Usual ways to check a header, which load without a second attempt. Each
// program first writes the bytes that it then parses.
//
// RUN: %bpf-cc -mllvm -bpf-verify=off -mcpu=v3 %s | kernel-run --returns 7
// RUN: %bpf-cc -mllvm -bpf-verify=off -mcpu=v2 %s | kernel-run --returns 7

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "GPL";

unsigned char frame[32] = {[14] = 2, [15] = 6, [18] = 7};
int pulls = 1;

#define START()                                                                \
  bpf_skb_store_bytes(skb, 0, frame, sizeof(frame), 0);                        \
  unsigned char *data = (void *)(long)skb->data,                               \
                *end = (void *)(long)skb->data_end;                            \
  if (data + 16 > end)                                                         \
    return 0;                                                                  \
  __u64 offset = 14 + (data[14] & 15)

SEC("tc") int port_of_either(struct __sk_buff *skb) {
  START();
  unsigned char port;
  if (data[15] == 6) {
    if ((unsigned long)(data + offset + 12) > (unsigned long)end)
      return 0;
    port = data[offset + 2];
  } else if (data[15] == 17) {
    if ((unsigned long)(data + offset + 8) > (unsigned long)end)
      return 0;
    port = data[offset + 2];
  } else {
    return 1;
  }
  skb->mark = port;
  return port;
}

struct udphdr {
  __u16 source, dest;
} __attribute__((preserve_access_index));

static __always_inline unsigned char *
at(unsigned char *data, unsigned char *end, __u64 offset, int size) {
  if (data + offset + size > end)
    return 0;
  return data + offset;
}

SEC("tc") int pointer_or_null(struct __sk_buff *skb) {
  START();
  offset = (__u8)(offset + skb->mark);
  if (pulls) {
    bpf_skb_pull_data(skb, offset + 4);
    data = (void *)(long)skb->data;
    end = (void *)(long)skb->data_end;
  }
  struct udphdr *header = (void *)at(data, end, offset, sizeof(*header));
  if (!header)
    return 0;
  skb->mark = header->source;
  return header->dest;
}

SEC("tc") int bytes_left(struct __sk_buff *skb) {
  START();
  unsigned char *header = data + offset;
#pragma nounroll
  for (int i = 0; i < 4; i++, header++) {
    if (end - header < 2)
      return 0;
    if (header[1] == 7)
      return header[1] + i - 1;
  }
  return 1;
}

SEC("tc") int exactly_enough(struct __sk_buff *skb) {
  START();
  unsigned char *last = data + ((skb->len - 4) & 255);
  if (end - last < 4)
    return 0;
  last[3] = 1;
  return end - (last + 1) > 3 ? 1 : 7;
}

SEC("tc") int one_of_two(struct __sk_buff *skb) {
  START();
  unsigned char *four = 0, *six = 0;
  if (data[15] == 6) {
    four = data + 16;
    if (four + 4 > end)
      return 0;
    skb->mark = four[0];
  } else {
    six = data + 20;
    if (six + 8 > end)
      return 0;
    skb->priority = six[7];
  }
  for (int i = 0; i < 4; i++)
    bpf_printk("%d", i);
  return four ? four[2] : six[5] + 1;
}
