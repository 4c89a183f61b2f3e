// A number is checked in one place and used in another, with a call, the stack
// or a barrier between.
//
// No remedy may help, since a large program often gets none.
// DEFINE: %{cc} = %bpf-cc -mllvm -bpf-verify=off
// RUN: %{cc} -mcpu=v2 %s | kernel-run --from 6.1 --returns 7
// RUN: %{cc} -mcpu=v3 %s | kernel-run --from 6.1 --returns 7

#include <linux/bpf.h>
#include <stdbool.h>
#include <bpf/bpf_helpers.h>

char table[16] SEC(".data.table") = {[2] = 7, [3] = 7};
signed char letters[2] = {'a', 2};
long word = 0x1000300;
int pair[2] = {1, 2};

SEC("xdp") int through_stack(void *ctx) {
  signed char letter = letters[0] + letters[1];
  if (letter < 'a' || letter > 'f')
    return 0;
  volatile long kept = letter;
  return table[kept - 'a'];
}

SEC("xdp") int through_barrier(void *ctx) {
  short number = word >> 8;
  if (number < 1 || number > 13)
    return 0;
  int index = number - 1;
  barrier_var(index);
  return table[index];
}

static long read_entry(__u32 round, long *index) {
  *index = table[*index];
  return 1;
}

SEC("xdp") int through_context(void *ctx) {
  __u8 byte = word >> 8;
  if (!(byte == 1 || byte == 3 || byte == 5 || byte == 10))
    return 0;
  long index = byte;
  bpf_loop(1, read_entry, &index, 0);
  return index;
}

static __noinline int entry_from_one(__u8 position) {
  return table[position - 1];
}

// A mask, for the call or as a repair, would hide that the number is not zero.
SEC("xdp") int through_call(void *ctx) {
  __u8 position = word >> 8;
  return position < 1 || position > 12 ? 0 : entry_from_one(position);
}

SEC("xdp") int after_clamp(void *ctx) {
  short position = word >> 8;
  if (position < 1)
    return 0;
  if (position > 15)
    position = 15;
  barrier_var(position);
  return table[position - 1];
}

// Every case must test the register that becomes the index.
SEC("xdp") int first_case(void *ctx) {
  short number = pair[0] + pair[1];
  switch (number) {
  case 1:
  case 3:
  case 5:
  case 6: {
    int index = number;
    barrier_var(index);
    return table[index];
  }
  }
  return 0;
}

// Linux 6.1 learns nothing from `!= 0`.
SEC("xdp") int hidden_size(struct xdp_md *ctx) {
  __u64 size = letters[1] & 7;
  barrier_var(size);
  if (size >= 1 && bpf_xdp_load_bytes(ctx, 0, table + 8, size))
    return 0;
  return table[2];
}

char LICENSE[] SEC("license") = "GPL";
