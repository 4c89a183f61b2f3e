// C++ loads: virtual calls, templates, inline functions and their variables.

// RUN: bpf-clang++ -O2 -g -c %s -o - | kernel-run --returns 46
// RUN: bpf-clang++ -O2 -c %s -o - | kernel-run --kernel 6.12 --returns 46
// RUN: bpf-clang++ -O0 -g -fno-exceptions -c %s -o - | kernel-run --kernel 6.12 --returns 46
// RUN: bpf-clang++ -O2 -g -c %s -DCHOICE=0 -o - | kernel-run --kernel 6.12 --returns 20

// Two files share the variable of an inline function.
// RUN: bpf-clang++ -O2 -g -c %s -DOTHER_FILE -o %t.o
// RUN: bpf-clang++ -O2 -g %s %t.o -DLINKED -o - | kernel-run --returns 47

// RUN: not bpf-clang++ -O2 %s -DCONSTRUCTOR -o %t.o 2>&1 | FileCheck %s
// CHECK: error: loaders run no constructors

#include <linux/bpf.h>

#ifndef CHOICE
#define CHOICE 1
#endif

inline int count() {
  static int calls;
  return ++calls;
}

int countElsewhere();

#ifdef OTHER_FILE
int countElsewhere() { return count(); }
#else
struct Rule {
  virtual ~Rule() = default;
  virtual int score(int byte) const = 0;
  virtual int bias() const { return 1; }
};

struct Add : Rule {
  explicit Add(int amount) : amount(amount) {}
  int score(int byte) const override { return byte + amount; }
  int amount;
};

struct Square : Rule {
  int score(int byte) const override { return byte * byte; }
  int bias() const override { return 2; }
};

static const auto bpf_ktime_get_ns =
    reinterpret_cast<__u64 (*)()>(BPF_FUNC_ktime_get_ns);

int choice = CHOICE;
#ifdef CONSTRUCTOR
volatile int unknown;
int second = unknown;
#endif

[[gnu::noinline]] static int apply(const Rule &rule, int byte) {
  return rule.score(byte) + rule.bias();
}

// A global function could not take pointers into the packet.
template <int Offset>
[[gnu::noinline]] int byteAt(const unsigned char *data,
                             const unsigned char *end) {
  return data + Offset + 1 <= end ? data[Offset] : 0;
}

extern "C" [[gnu::section("xdp")]] int program(xdp_md *context) {
  if (!bpf_ktime_get_ns())
    return 0;
  Add add(5);
  Square square;
  int byte = byteAt<6>((unsigned char *)(long)context->data,
                       (unsigned char *)(long)context->data_end);
#ifdef LINKED
  countElsewhere();
#endif
  return apply(choice ? static_cast<Rule &>(square) : add, byte) +
         apply(add, 1) + count();
}
#endif
