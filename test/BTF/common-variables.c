// A common variable is in no section, but its type is described.
//
// RUN: %bpf-cc -fcommon %s > %t.o
// RUN: btf-graph dump %t.o | FileCheck %s --implicit-check-not='var totals'

// CHECK: struct totals size=16 {packets: int @0, bytes: long @64}
struct totals {
  int packets;
  long bytes;
} totals;

long average(void) { return totals.bytes + totals.packets; }
