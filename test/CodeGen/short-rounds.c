// In a loop the verifier makes few checkpoints where its path has been before.
// If that path skips the many joins of a round, they are walked far less.
//
// RUN: clang --target=bpf -O2 -c %s -o %t.o
// RUN: clang --target=bpf -O2 -c %s -o %t.plain.o \
// RUN:   -mllvm -opt-disable=bpf-steer-checkpoints
// RUN: bpf-verify --kernel 6.12 --csv %t.plain.o %t.o | awk -F, \
// RUN:   'NR == 2 { plain = $4 } NR == 3 { exit !($4 && $4 < plain * 2 / 3) }'

static long (*random_number)(void) = (void *)7;
volatile long seen;

#define FOUR(x) x x x x

__attribute__((section("tc"))) int prog(void) {
#pragma nounroll
  for (int round = 0; round < 40; round++) {
    if (random_number())
      continue;
    FOUR(FOUR(if (random_number() == 3) seen = random_number(); seen = 1;
              seen = 2;))
  }
  return 0;
}
