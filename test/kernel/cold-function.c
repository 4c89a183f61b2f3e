// A cold function stays in .text; libbpf would take it for a program elsewhere.

// RUN: %bpf-cc %s | kernel-run --returns 8

int seven = 7;

static __attribute__((cold, noinline)) int rare(int x) { return x + 1; }

__attribute__((section("socket"))) int program(void) { return rare(seven); }
