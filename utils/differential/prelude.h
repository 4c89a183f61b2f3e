// The start of every generated file, for BPF and native builds alike.

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef signed char s8;
typedef short s16;
typedef int s32;
typedef long long s64;

#define NOINLINE __attribute__((noinline))
#define INLINE inline __attribute__((always_inline))

#ifdef __bpf__
#define SEC(name) __attribute__((section(name), used))
typedef u32 packet_pointer;
#else
#define SEC(name)
typedef unsigned long packet_pointer;
#endif

struct xdp_md {
  packet_pointer data, data_end, data_meta;
  u32 ingress_ifindex, rx_queue_index, egress_ifindex;
};

#define PROGRAM(name) SEC("xdp") int name(struct xdp_md *ctx)

char LICENSE[] SEC("license") = "GPL";
