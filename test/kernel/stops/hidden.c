// A hidden function tells the callers in its file of a stop, so that the
// verifier sees no use of its results then. It still matches its declaration in
// another file.
//
// DEFINE: %{check} = %bpf-cc %s > %t.second.o && \
// DEFINE:   bpftool gen object %t.o %t.first.o %t.second.o && \
// DEFINE:   kernel-run %t.o --program stops --returns 0 && \
// DEFINE:   kernel-run %t.o --program elsewhere --returns 98
//
// RUN: %bpf-cc -DLINKAGE= %s > %t.first.o
// RUN: %{check}
// RUN: kernel-run %t.o --program stops_for_pointer --returns 0
// RUN: %bpf-cc -DLINKAGE=__weak %s > %t.first.o
// RUN: %{check}

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

__hidden void get_initial(unsigned index, int *initial);

#ifdef LINKAGE
static const char *const names[] = {"a", "b", "c"};
volatile unsigned beyond = 3;

LINKAGE __hidden __noinline void get_initial(unsigned index, int *initial) {
  *initial = names[index][0];
}

SEC("xdp") int stops(void *ctx) {
  int initial = 2;
  get_initial(beyond, &initial);
  return initial;
}

__hidden __noinline const char *get_name(unsigned index) {
  return names[index];
}

SEC("xdp") int stops_for_pointer(void *ctx) { return *get_name(beyond); }
#else
SEC("xdp") int elsewhere(void *ctx) {
  int initial = 2;
  get_initial(1, &initial);
  return initial;
}
#endif
