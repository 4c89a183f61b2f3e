// Runs a filter written for a small stack machine over the packet.
// packet: 0200000000010200000000020800450000231234400040113c5ac0000201c63364079c400035000f00007061796c6f6164
// returns: 680053

#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

#define MAX_CODE 32
#define STACK 8

enum opcode { PUSH, LOAD8, LOAD16, ADD, MULTIPLY, EQUAL, SKIP_UNLESS, STOP };

struct instruction {
  __u16 op, argument;
};

struct instruction code[MAX_CODE] = {
    {LOAD16, 12}, {PUSH, 0x800}, {EQUAL},    {SKIP_UNLESS, 6},
    {LOAD8, 23},  {LOAD16, 34},  {MULTIPLY}, {LOAD16, 36},
    {ADD},        {STOP},        {PUSH, 0},  {STOP}};

SEC("xdp")
int filter_machine(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u32 len = end - data, stack[STACK];
  int top = 0;

  // Jumps only go forward, so every filter ends.
  for (__u32 pc = 0; pc < MAX_CODE; pc++) {
    struct instruction in = code[pc];
    int needs = in.op <= LOAD16 ? 0 : in.op <= EQUAL ? 2 : 1;
    if (top < needs || (needs == 0 && top == STACK))
      return 1;
    switch (in.op) {
    case PUSH:
      stack[top++] = in.argument;
      break;
    case LOAD8:
      if (in.argument >= len)
        return 2;
      stack[top++] = data[in.argument];
      break;
    case LOAD16:
      if (in.argument + 2 > len)
        return 2;
      stack[top++] = data[in.argument] << 8 | data[in.argument + 1];
      break;
    case ADD:
      top--;
      stack[top - 1] += stack[top];
      break;
    case MULTIPLY:
      top--;
      stack[top - 1] *= stack[top];
      break;
    case EQUAL:
      top--;
      stack[top - 1] = stack[top - 1] == stack[top];
      break;
    case SKIP_UNLESS:
      if (!stack[--top])
        pc += in.argument;
      break;
    default:
      return stack[top - 1] & 0x7fffffff;
    }
  }
  return 3;
}

char LICENSE[] SEC("license") = "GPL";
