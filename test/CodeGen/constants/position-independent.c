// With -fPIC a table of strings must not become one of distances.
//
// RUN: clang --target=bpf -O2 -fPIC -c -o - %s | bpf-run - prog | FileCheck %s

static const char *const names[] = {"tcp", "udp", "icmp"};
volatile unsigned long which = 4;

// CHECK: returns 100
__attribute__((section("tc"))) int prog(void) { return names[which % 3][1]; }
