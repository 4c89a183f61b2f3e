// Expansions around helpers and maps, optimised and not. Each program returns 1
// if its result is right.
//
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --from 5.18 --returns 1
// RUN: %bpf-cc -mcpu=v1 %s | kernel-run --from 5.18 --returns 1
// RUN: %bpf-cc -mcpu=v3 -O0 %s | kernel-run --from 5.18 --returns 1
// RUN: %bpf-cc -mcpu=v4 %s | kernel-run --from 6.6 --returns 1

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct record {
  struct bpf_spin_lock lock;
  float level;
  __u8 state, flags;
  char text[22];
};
struct report {
  char text[5000];
};

#define ARRAY(name, Value)                                                     \
  struct {                                                                     \
    __uint(type, BPF_MAP_TYPE_ARRAY);                                          \
    __uint(max_entries, 1);                                                    \
    __type(key, int);                                                          \
    __type(value, Value);                                                      \
  } name SEC(".maps")
ARRAY(records, struct record);
ARRAY(reports, struct report);

#define LOOK_UP(variable, map)                                                 \
  int key = 0;                                                                 \
  typeof(map.value) variable = bpf_map_lookup_elem(&map, &key);                \
  if (!variable)                                                               \
  return 0

SEC("xdp") int clear_map_value(struct xdp_md *ctx) {
  LOOK_UP(report, reports);
  bpf_xdp_load_bytes(ctx, 1, report->text + 4990, 10);
  int before = report->text[4999];
  __builtin_memset(report, 0, sizeof *report);
  asm volatile("" ::: "memory");
  return before == 10 && !report->text[4999];
}

SEC("xdp") int string_in_map_value(struct xdp_md *ctx) {
  LOOK_UP(record, records);
  bpf_xdp_load_bytes(ctx, 1, record->text, 9);
  return __builtin_strlen(record->text) == 9;
}

SEC("xdp") int byte_in_map_value(struct xdp_md *ctx) {
  LOOK_UP(record, records);
  __sync_fetch_and_or(&record->flags, 6);
  return __sync_fetch_and_and(&record->flags, 3) == 6 && record->flags == 2;
}

SEC("xdp") int float_under_lock(struct xdp_md *ctx) {
  LOOK_UP(record, records);
  bpf_spin_lock(&record->lock);
  record->level = (record->level + 1.5f) + 2.25f;
  bpf_spin_unlock(&record->lock);
  return record->level == 3.75f;
}

SEC("xdp") int buffers_one_after_another(struct xdp_md *ctx) {
  char request[280], reply[280];
  bpf_xdp_load_bytes(ctx, 0, request, 40);
  int early = request[39];
  bpf_xdp_load_bytes(ctx, 10, reply, 40);
  return early == 39 && reply[39] == 49;
}

static __noinline int read_byte(struct xdp_md *ctx, int offset) {
  char window[320] = {};
  bpf_xdp_load_bytes(ctx, offset, window, 8);
  return window[0];
}

SEC("xdp") int large_frames_in_a_chain(struct xdp_md *ctx) {
  int offset;
  {
    char header[320] = {};
    bpf_xdp_load_bytes(ctx, 0, header, 32);
    offset = header[21];
  }
  return read_byte(ctx, offset) == 21;
}

SEC("xdp") int variable_array(struct xdp_md *ctx) {
  __u8 length = 0;
  bpf_xdp_load_bytes(ctx, 12, &length, 1);
  length = length % 16 + 1;
  __u8 bytes[length];
  return !bpf_xdp_load_bytes(ctx, 30, bytes, length) && bytes[0] == 30;
}

char cipher[160] = "ctr(aes)";

SEC("xdp") int copy_into_aligned_struct(struct xdp_md *ctx) {
  struct {
    __u64 size;
    char name[160];
  } request = {.size = 16};
  __builtin_memcpy(request.name, cipher, sizeof cipher);
  char letter;
  bpf_probe_read_kernel(&letter, 1, request.name + 4);
  return letter == 'a';
}

static long count_up(__u64 index, void *sum) { return *(int *)sum += index, 0; }
static long count_twice(__u64 index, void *sum) { return *(int *)sum += 2, 0; }

// A function that the kernel calls keeps its address.
SEC("xdp") int callback_also_called_through_pointer(struct xdp_md *ctx) {
  int sum = 0;
  bpf_loop(4, count_up, &sum, 0);
  (ctx->ingress_ifindex ? count_up : count_twice)(10, &sum);
  return sum == 16;
}

char LICENSE[] SEC("license") = "GPL";
