// The loader moves the fields of an excerpt, however many it has.
//
// RUN: %silent
// RUN: kernel-run --from 6.12 --libbpf current %t.o

#define SEC(name) __attribute__((section(name)))

#pragma clang attribute push(__attribute__((preserve_access_index)),           \
                             apply_to = record)
struct trace_event_raw_inet_sock_set_state {
  const void *skaddr;
  int oldstate, newstate;
  unsigned short sport, dport, family;
};
struct __sk_buff {
  unsigned len, mark, protocol, ifindex, data, data_end;
};
#pragma clang attribute pop

SEC("tracepoint/sock/inet_sock_set_state")
int change(struct trace_event_raw_inet_sock_set_state *ctx) {
  return ctx->skaddr != 0;
}

SEC("tc") int classify(struct __sk_buff *skb) {
  char *data = (void *)(long)skb->data;
  return data + 14 <= (char *)(long)skb->data_end && data[12] == 8;
}
