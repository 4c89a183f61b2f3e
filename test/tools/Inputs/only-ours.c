// Stock refuses a function with six arguments, so this compiles only with our
// backend.

[[gnu::noinline]] static int sum(int a, int b, int c, int d, int e, int f) {
  return a + b + c + d + e + f;
}

int only_ours(int *p) { return sum(p[0], p[1], p[2], p[3], p[4], p[5]); }
