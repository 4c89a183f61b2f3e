// What is shared for size must not part an access from an address that the
// loader or the verifier needs to see with it. Each program returns 24.
//
// RUN: %bpf-cc -mcpu=v3 -Os -mllvm -bpf-verify=off %s | kernel-run --returns 24
// RUN: %bpf-cc -mcpu=v3 -Oz -mllvm -bpf-verify=off -mllvm -bpf-min-kernel=5.10 \
// RUN:   %s | kernel-run --returns 24

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

// In the kernel each is one byte, so libbpf narrows the loads.
struct iphdr___wide {
  __u32 ttl, protocol;
} __attribute__((preserve_access_index));

__u8 header[32] = {[8] = 3, [9] = 18, [10] = 1, [11] = 1};
__u64 noise;
__u32 eleven = 11;

#define STIR(by) noise = (noise + bpf_get_prandom_u32() * (by)) ^ noise >> (by)
#define WORK() STIR(3), STIR(5), STIR(7), STIR(9), STIR(11), STIR(13)

static __always_inline __u32 get(const __u32 *field) {
  WORK();
  return *field;
}

static __always_inline __u32 forward(const __u32 *field) {
  WORK();
  return get(field);
}

SEC("xdp") int resized(void *ctx) {
  struct iphdr___wide *ip = (void *)header;
  return get(&ip->ttl) + forward(&ip->protocol) + forward(&ip->ttl);
}

SEC("xdp") int resized_in_rounds(void *ctx) {
  const __u32 *ttl = &((struct iphdr___wide *)header)->ttl;
  __u32 sum = 0;
#pragma unroll
  for (int i = 0; i < 8; i++) {
    WORK();
    sum += *ttl;
  }
  return sum;
}

SEC("xdp") int context_fields(struct xdp_md *ctx) {
  return 22 + get(&ctx->rx_queue_index) + get(&ctx->ingress_ifindex) +
         get(&ctx->ingress_ifindex);
}

SEC("tc") int context_and_global(struct __sk_buff *skb) {
  return get(&skb->len) - 62 + get(&eleven) + get(&eleven);
}

SEC("tc") int walks_context(struct __sk_buff *skb) {
  __u32 *word = skb->cb, sum = 24;
#pragma unroll
  for (int i = 0; i < 5; i++) {
    STIR(3);
    sum += *word++;
  }
  return sum;
}

struct cursor {
  __u8 *next;
};

static __always_inline void start(struct cursor *c, __u8 *buffer) {
  WORK();
  c->next = buffer;
  buffer[1] = 8;
}

SEC("xdp") int stores_stack_pointer(void *ctx) {
  __u8 first[8], second[8], third[8];
  struct cursor c;
  start(&c, first);
  __u32 sum = c.next[1];
  start(&c, second);
  sum += c.next[1];
  start(&c, third);
  return sum + c.next[1];
}

static __always_inline const __u32 *find_ttl(void *start) {
  WORK();
  return &((struct iphdr___wide *)start)->ttl;
}

SEC("xdp") int returned(void *ctx) {
  return 15 + *find_ttl(header) + *find_ttl(header) + *find_ttl(header);
}

struct reference {
  const __u32 *field;
  __u64 uses;
};

static __always_inline void refer(struct reference *r, void *start) {
  WORK();
  r->field = &((struct iphdr___wide *)start)->ttl;
}

SEC("xdp") int stored_by_callee(void *ctx) {
  struct reference a, b, c;
  refer(&a, header), refer(&b, header), refer(&c, header);
  return 15 + *a.field + *b.field + *c.field;
}

static __always_inline __u32 use(struct reference *r) {
  WORK();
  return *r->field * ++r->uses;
}

SEC("xdp") int stored_by_caller(void *ctx) {
  struct iphdr___wide *ip = (void *)header;
  struct reference r = {&ip->ttl};
  __u32 sum = 6 + use(&r);
  sum += use(&r);
  return sum + use(&r);
}
