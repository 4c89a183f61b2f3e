// An index is put together from its bytes, and then checked. Old kernels forget
// even its upper half at an OR, so the bytes are added. No remedy is needed.
//
// RUN: %bpf-cc -mcpu=v3 -mllvm -bpf-verify=off %s | kernel-run --returns 30

struct __attribute__((packed)) rule {
  char kind;
  unsigned index;
};

char bytes[64] = {[4] = 2};
int table[5] = {10, 20, 30, 40, 50}, where = 3;

__attribute__((section("xdp"))) int look_up(void *context) {
  unsigned index = ((struct rule *)(bytes + (where & 31)))->index;
  return index > 4 ? 0 : table[index];
}
