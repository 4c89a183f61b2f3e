// Jumps over more than 32767 slots, forwards and backwards, on every CPU.
// RUN: difftest compare %s --opt O2 --endian little --cpu v1,v4
// RUN: %bpf-cc -mcpu=v3 -g0 %s | kernel-run --returns 4089233697

#define TEN(X) X X X X X X X X X X

volatile unsigned cell = 1, rounds = 3;

#ifdef __bpf__
__attribute__((section("xdp")))
#endif
unsigned long long test_far(void) {
#pragma nounroll
  for (int round = 0; round < 3; ++round) {
    if (round == 1 && rounds == 3)
      continue;
    TEN(TEN(TEN(TEN(cell = cell * 5 + 3;))))
  }
  return cell;
}
