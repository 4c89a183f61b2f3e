// A payload loop lets the cursor equal data_end before reading it.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <linux/pkt_cls.h>
#include <bpf/bpf_helpers.h>

SEC("tc")
int hash_payload(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  __u8 *p = data + 42;
  __u32 h = 5381;

  for (int i = 0; i < 32; i++) {
    if ((void *)(p + i) > data_end)
      break;
    // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: 'p' may point past the end of the packet: a read of 1 byte needs 1 checked, and 0 are
    h = h * 33 + p[i];
  }
  skb->mark = h;
  return TC_ACT_OK;
}

char LICENSE[] SEC("license") = "GPL";
