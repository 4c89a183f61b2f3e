static long (*const probe_read_kernel)(void *, unsigned, void *) = (void *)113;
char table[200], LICENSE[] __attribute__((section("license"))) = "GPL";
unsigned short inputs[2];

__attribute__((section("xdp"))) int prog(void *ctx) {
  unsigned long first = inputs[0], size = inputs[1];
  if (first > 150 || size > 150)
    return 0;
  if (first + size > 200)
    return 0;
  inputs[1] = 7; // unrelated
  return probe_read_kernel(table + first, size, 0);
}
