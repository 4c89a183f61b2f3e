// The loader may change a setting, so its copy is read and not its initializer,
// even if it has a pointer beside it.
//
// RUN: clang --target=bpf -O1 -S -o - %s | FileCheck %s

// CHECK-LABEL: limit:
// CHECK-NOT:   4369
// CHECK:       exit

struct settings {
  const char *name;
  long limits[4];
};
const volatile struct settings all[1] = {{"x", {4369, 4369, 4369, 4369}}};

long limit(int which) {
  struct settings copy = all[0];
  return copy.limits[1] + copy.limits[which & 3];
}
