// A failed assertion stops the program at its line, and one that holds is a
// check that the verifier sees.

// DEFINE: %{build} = bpf-clang -O2 -g -Wall -Werror %s -o -
// RUN: %{build} -DINDEX=2 | kernel-run --returns 2 | not grep stopped
// RUN: %{build} -DINDEX=4 | kernel-run --returns 0 | FileCheck %s --check-prefix=BOUND
// RUN: %{build} -DINDEX=4 -O0 | kernel-run --kernel 6.12 --returns 0 | FileCheck %s --check-prefix=BOUND
// RUN: %{build} -DINDEX=1 | kernel-run --returns 0 | FileCheck %s --check-prefix=OTHER
// RUN: %{build} -DINDEX=3 | kernel-run --returns 0 | FileCheck %s --check-prefix=ABORT
// RUN: %{build} -DINDEX=2 -DNDEBUG | kernel-run --rejected 'unbounded|invalid access'

#include <assert.h>
#include <linux/bpf.h>
#include <stdlib.h>

#include <bpf/bpf_helpers.h>

static_assert(sizeof(long) == 8, "");

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 4096);
} events SEC(".maps");

unsigned slot = INDEX;
int verdicts[4] = {XDP_DROP, XDP_DROP, XDP_PASS, XDP_DROP};

static __noinline int look_up(unsigned i) {
  // BOUND: stopped at {{.*}}assert.c:[[#@LINE+1]]: a failed assertion
  assert(i < 4);
  // OTHER: stopped at {{.*}}assert.c:[[#@LINE+1]]: a failed assertion
  assert(i != 1);
  return verdicts[i];
}

// This never returns, so the optimiser takes it for cold.
static __noinline void give_up(void) {
  // ABORT: stopped at {{.*}}assert.c:[[#@LINE+1]]: a call of abort
  abort();
}

SEC("xdp") int program(void) {
  int *event = bpf_ringbuf_reserve(&events, sizeof *event, 0);
  if (!event)
    return XDP_TX;
  int verdict = *event = look_up(slot);
  if (slot == 3)
    give_up();
  bpf_ringbuf_submit(event, 0);
  return verdict;
}
