// What each type of program returns when it stops, and what the record holds.
//
// RUN: clang --target=bpfel -O2 -S -emit-llvm %s -o %t.ll
// RUN: opt -passes=bpf-expand -codegen-opt-level=2 -S %t.ll | FileCheck %s
// RUN: opt -passes=bpf-expand -codegen-opt-level=2 -S %t.ll \
// RUN:   -bpf-stop-section=.data | FileCheck %s --check-prefix=MOVED

// CHECK: @__bpf_stop = internal global { i32, i32, i64, i64, {{.*}} } { i32 1, i32 [[#]], i64 0, i64 0, {{.*}} c"\00fast_path\00{{.*}} section ".data.bpf_stop"
// MOVED: @__bpf_stop = {{.*}} section ".data",

static const char *const names[] = {"tcp", "udp", "icmp"};
volatile char seen;
#define PROGRAM(name, where, result)                                           \
  __attribute__((section(where))) int name(unsigned *ctx) {                    \
    seen = *names[*ctx];                                                       \
    return result;                                                             \
  }

// CHECK-LABEL: define {{.*}} @fast_path(
// CHECK: atomicrmw add
// CHECK-NEXT: ret i32 0
PROGRAM(fast_path, "xdp", 2)

// CHECK-LABEL: define {{.*}} @filter(
// CHECK: atomicrmw add
// CHECK-NEXT: ret i32 2
PROGRAM(filter, "?tcx/ingress", 0)

// CHECK-LABEL: define {{.*}} @cannot_refuse(
// CHECK: atomicrmw add
// CHECK-NEXT: ret i32 1
PROGRAM(cannot_refuse, "cgroup/recvmsg4", seen)

// CHECK-LABEL: define {{.*}} @policy(
// CHECK: atomicrmw add
// CHECK-NEXT: ret i32 -1
PROGRAM(policy, "lsm/file_open", seen ? -13 : 0)

// CHECK-LABEL: define {{.*}} @audit(
// CHECK: atomicrmw add
// CHECK-NEXT: ret i32 0
PROGRAM(audit, "lsm/file_open", 0)

// CHECK-LABEL: define {{.*}} @for_other_files(
// CHECK: atomicrmw add
// CHECK-NEXT: ret i32 -14
PROGRAM(for_other_files, ".text", 0)

// What cannot go wrong has no stop.
// CHECK-LABEL: define {{.*}} @proved(
// CHECK-NOT: atomicrmw
char name[16];
int proved(unsigned index) {
  return *names[index % 3] + __builtin_strcmp(name, "short") +
         __builtin_strncmp(name, name + 8, 8);
}
