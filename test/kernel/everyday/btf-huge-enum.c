// A global has an enum type with 70000 enumerators.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 60001

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#define E1(p) p##0, p##1, p##2, p##3, p##4, p##5, p##6, p##7, p##8, p##9
#define E2(p)                                                                  \
  E1(p##0), E1(p##1), E1(p##2), E1(p##3), E1(p##4), E1(p##5), E1(p##6),        \
      E1(p##7), E1(p##8), E1(p##9)
#define E3(p)                                                                  \
  E2(p##0), E2(p##1), E2(p##2), E2(p##3), E2(p##4), E2(p##5), E2(p##6),        \
      E2(p##7), E2(p##8), E2(p##9)
#define E4(p)                                                                  \
  E3(p##0), E3(p##1), E3(p##2), E3(p##3), E3(p##4), E3(p##5), E3(p##6),        \
      E3(p##7), E3(p##8), E3(p##9)
enum code { E4(A), E4(B), E4(C), E4(D), E4(E), E4(F), E4(G) };
enum code last_code = G0001;

SEC("xdp")
int prog(struct xdp_md *ctx) { return last_code; }

char LICENSE[] SEC("license") = "GPL";
