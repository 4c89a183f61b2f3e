// A number that is read before an atomic operation changes it keeps its old
// value, even if only one arm of a later branch needs it.
//
// RUN: difftest compare %s --cpu v3,v4 --opt O1,O2

typedef unsigned long long u64;

u64 counter = 5;
volatile u64 seen;

__attribute__((noinline)) u64 result_unused(u64 *place, int asks) {
  u64 before = counter;
  __sync_fetch_and_add(place, 1);
  if (asks)
    seen = before * 3;
  return seen;
}

__attribute__((noinline)) u64 result_only_joined(u64 *place, int asks) {
  u64 before = counter, result = __sync_lock_test_and_set(place, 9);
  if (asks) {
    seen = before * 3;
    result = seen;
  }
  return result;
}

u64 test_unused(void) { return result_unused(&counter, 1); }
u64 test_only_joined(void) { return result_only_joined(&counter, 1); }
