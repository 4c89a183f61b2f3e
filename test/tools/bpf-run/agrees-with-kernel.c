// Each family of instructions, on edge operands, gives what the kernel gives.
// The instructions are written out, so the code generator has no say in them.
//
// RUN: %bpf-cc -mcpu=v4 %s > %t.o
// RUN: %python -c "import sys; sys.stdout.buffer.write(bytes(range(64)))" > %t.packet
// RUN: bpf-run --packet=%t.packet %t.o | sort > %t.interpreted
// RUN: kernel-run --kernel 6.12 %t.o | cut -d' ' -f3-5 | sort > %t.kernel
// RUN: diff %t.interpreted %t.kernel
// RUN: FileCheck %s < %t.kernel
//
// CHECK-COUNT-9: {{^[a-z0-9_]+ returns [0-9]+$}}

// clang-format off
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

typedef unsigned long long u64;

u64 operands[] = {0, 1, -1, 33, 0x80, 0x7fffffff, 0x80000000, 0xffffffff,
                  0x100000000, 0x8000000000000000, 0xfedcba9876543210};
#define COUNT (sizeof operands / sizeof *operands)
u64 memory[2];

static u64 mix(u64 hash, u64 value) {
  hash = (hash ^ value) * 0x9e3779b1;
  return hash ^ hash >> 29;
}

// r1 and r2 hold the operands, r3 an address, and r1 the result.
#define STEP(text) {                                                            \
    u64 result;                                                                \
    asm volatile("r1 = %1; r2 = %2; r3 = %3 ll;" text "; %0 = r1"              \
                 : "=r"(result) : "r"(a), "r"(b), "i"(memory)                  \
                 : "r0", "r1", "r2", "r3", "memory");                          \
    hash = mix(hash, result);                                                  \
  }

// A global function is verified once, for any operands.
#define FAMILY(name, body)                                                     \
  __noinline int name##_of(u64 a, u64 b) {                                     \
    u64 hash = 0;                                                              \
    body                                                                       \
    return hash;                                                               \
  }                                                                            \
  SEC("xdp") int name(struct xdp_md *ctx) {                                    \
    u64 hash = 0;                                                              \
    _Pragma("nounroll") for (u64 i = 0; i < COUNT; i++)                        \
      _Pragma("nounroll") for (u64 j = 0; j < COUNT; j++)                      \
        hash = mix(hash, (unsigned)name##_of(operands[i], operands[j]));       \
    return hash;                                                               \
  }

#define BOTH(op, imm) STEP("r1 " op " r2") STEP("w1 " op " w2")                  \
                      STEP("r1 " op " " imm) STEP("w1 " op " " imm)
FAMILY(arithmetic,
  BOTH("=", "-3") BOTH("+=", "-3") BOTH("-=", "-3") BOTH("*=", "-3")
  BOTH("&=", "-3") BOTH("|=", "-3") BOTH("^=", "-3")
  BOTH("<<=", "31") BOTH(">>=", "0") BOTH("s>>=", "5")
  STEP("r1 = -r1") STEP("w1 = -w1") STEP("w1 = w1"))

FAMILY(division,
  BOTH("/=", "-3") BOTH("%%=", "-3") BOTH("s/=", "-3") BOTH("s%%=", "-3"))

#define SWAP(name) STEP("r1 = " name "16 r1") STEP("r1 = " name "32 r1")         \
                   STEP("r1 = " name "64 r1")
FAMILY(conversions,
  SWAP("be") SWAP("le") SWAP("bswap")
  STEP("r1 = (s8)r2") STEP("r1 = (s16)r2") STEP("r1 = (s32)r2")
  STEP("w1 = (s8)w2") STEP("w1 = (s16)w2"))

#define IF(test) STEP("if " test " goto +1; r1 = 0x55")
#define JUMP(op) IF("r1 " op " r2") IF("w1 " op " w2")                         \
                 IF("r1 " op " -1") IF("w1 " op " -1")
// The verifier would follow every combination of outcomes.
#define FORGET memory[1] = a; memory[0] = b; asm volatile("" ::: "memory");    \
               a = memory[1]; b = memory[0];
FAMILY(jumps,
  JUMP("==") FORGET JUMP("!=") FORGET JUMP("&") FORGET
  JUMP(">") FORGET JUMP(">=") FORGET JUMP("<") FORGET JUMP("<=") FORGET
  JUMP("s>") FORGET JUMP("s>=") FORGET JUMP("s<") FORGET JUMP("s<="))

#define ON_MEMORY(text) STEP("*(u64 *)(r3 + 0) = r1;" text)                     \
                        hash = mix(hash, memory[0]);
#define ACCESS(bits) ON_MEMORY("r1 = *(u" bits " *)(r3 + 0)")                  \
                     ON_MEMORY("*(u" bits " *)(r3 + 0) = r2")                  \
                     ON_MEMORY("*(u" bits " *)(r3 + 0) = -2")
FAMILY(accesses,
  ACCESS("8") ACCESS("16") ACCESS("32") ACCESS("64")
  ON_MEMORY("r1 = *(s8 *)(r3 + 3)") ON_MEMORY("r1 = *(s16 *)(r3 + 2)")
  ON_MEMORY("r1 = *(s32 *)(r3 + 4)"))

#define ATOMIC(op, name)                                                       \
  ON_MEMORY("lock *(u64 *)(r3 + 0) " op " r2")                                 \
  ON_MEMORY("lock *(u32 *)(r3 + 4) " op " w2")                                 \
  ON_MEMORY("r2 = atomic_fetch_" name "((u64 *)(r3 + 0), r2); r1 = r2")        \
  ON_MEMORY("w2 = atomic_fetch_" name "((u32 *)(r3 + 0), w2); r1 = r2")
FAMILY(atomics,
  ATOMIC("+=", "add") ATOMIC("&=", "and") ATOMIC("|=", "or") ATOMIC("^=", "xor")
  ON_MEMORY("r2 = xchg_64(r3 + 0, r2); r1 = r2")
  ON_MEMORY("w2 = xchg32_32(r3 + 0, w2); r1 = r2")
  ON_MEMORY("r0 = r2; r1 = 9; r0 = cmpxchg_64(r3 + 0, r0, r1); r1 = r0")
  ON_MEMORY("r0 = r2; r1 = 9; w0 = cmpxchg32_32(r3 + 0, w0, w1); r1 = r0"))

#define MAP(name, kind) struct {                                               \
    __uint(type, kind);                                                        \
    __uint(max_entries, 2);                                                    \
    __type(key, unsigned);                                                     \
    __type(value, u64);                                                        \
  } name SEC(".maps");
MAP(table, BPF_MAP_TYPE_HASH)
MAP(array, BPF_MAP_TYPE_ARRAY)

static __always_inline u64 exercise(void *map, unsigned key, u64 hash) {
  u64 value = hash;
  hash = mix(hash, bpf_map_update_elem(map, &key, &value, BPF_EXIST));
  hash = mix(hash, bpf_map_update_elem(map, &key, &value, BPF_NOEXIST));
  u64 *found = bpf_map_lookup_elem(map, &key);
  hash = mix(hash, found ? *found : 5);
  key = 7;
  return mix(hash, bpf_map_delete_elem(map, &key));
}

static long visit(u64 index, void *hash) {
  *(u64 *)hash = exercise(&array, index, exercise(&table, index, *(u64 *)hash));
  return 0;
}

SEC("xdp") int maps(struct xdp_md *ctx) {
  u64 hash = 1;
  long rounds = bpf_loop(3, visit, &hash, 0);
  return mix(hash, rounds);
}

SEC("xdp") int xdp_packet(struct xdp_md *ctx) {
  u64 bytes = 0;
  u64 hash = mix(ctx->ingress_ifindex, bpf_xdp_adjust_head(ctx, 6));
  hash = mix(hash, bpf_xdp_load_bytes(ctx, 55, &bytes, 8));
  hash = mix(hash, bpf_xdp_load_bytes(ctx, 20, &bytes, 8));
  hash = mix(hash, bpf_xdp_store_bytes(ctx, 1, &bytes, 4));
  u64 *data = (u64 *)(long)ctx->data;
  if (data + 1 > (u64 *)(long)ctx->data_end)
    return 0;
  return mix(hash, *data);
}

u64 load_half(void *skb, u64 offset) asm("llvm.bpf.load.half");

SEC("tc") int tc_packet(struct __sk_buff *skb) {
  u64 bytes = 0;
  u64 hash = mix(skb->len, bpf_skb_load_bytes(skb, 60, &bytes, 8));
  hash = mix(hash, bpf_skb_load_bytes(skb, 20, &bytes, 8));
  hash = mix(mix(hash, bytes), load_half(skb, 16));
  u64 *data = (u64 *)(long)skb->data;
  if (data + 3 > (u64 *)(long)skb->data_end)
    return 0;
  return mix(hash, data[2]);
}

char LICENSE[] SEC("license") = "GPL";
