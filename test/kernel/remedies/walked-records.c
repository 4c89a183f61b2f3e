// An array of records with pointers becomes one with offsets, though a loop
// walks its other fields by a pointer.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1 --returns 110

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char text[16] = "abcdefghijk";
volatile __u32 two = 2;

SEC("xdp") int program(struct xdp_md *ctx) {
  struct token {
    char *start;
    __u32 length;
  } tokens[8] = {};
  for (int i = 0; i < 8; i++) {
    tokens[(i + two) & 7].start = text + ((i * two) & 7);
    tokens[(i + two) & 7].length = i;
  }
  long sum = 0;
  struct token *end = tokens + (two & 7);
#pragma nounroll
  for (struct token *token = tokens; token < end; token++)
    sum += token->length;
  char *start = tokens[two & 7].start;
  return start ? sum + *start : 0;
}

// The mask keeps the index in the record's first array.
SEC("xdp") int lengths_first(struct xdp_md *ctx) {
  struct {
    __u8 length[8];
    char *start[8];
  } tokens = {};
  for (int i = 0; i < 8; i++) {
    tokens.start[(i + two) & 7] = text + ((i * two) & 7);
    tokens.length[(i + two) & 7] = 13 + i;
  }
  char *start = tokens.start[two & 7];
  return start ? tokens.length[two & 7] + *start : 0;
}

char LICENSE[] SEC("license") = "GPL";
