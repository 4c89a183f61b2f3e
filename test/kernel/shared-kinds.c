// For size, no access comes to serve both an object of the kernel's and a map's
// value, and no result loses its range. Only the kernel's types would tell.
//
// RUN: %bpf-cc -Os -mcpu=v3 %s | kernel-run --from 6.12

#include "Inputs/long-work.h"

struct timespec64 {
  long seconds, nanoseconds;
} saved;

#define PROGRAM(name) SEC("fentry/do_settimeofday64") int name(void **arguments)
#define COUNT(time) WORK((time)->seconds + (time)->nanoseconds)

static __always_inline void inner(struct timespec64 *time) { COUNT(time); }

static __always_inline void outer(struct timespec64 *time) {
  WORK(1);
  inner(time);
  WORK(2);
}

PROGRAM(nested) {
  outer(arguments[0]);
  outer(&saved);
  outer(arguments[0]);
  return 0;
}

static __always_inline struct timespec64 *pick(struct timespec64 *time) {
  WORK(3);
  return bpf_get_prandom_u32() & 1 ? time : 0;
}

static __always_inline void unless_null(struct timespec64 *time) {
  if (time)
    COUNT(time);
}

PROGRAM(returned) {
  unless_null(pick(arguments[0]));
  unless_null(pick(&saved));
  return 0;
}

static __always_inline void by_number(__u64 address) {
  COUNT((struct timespec64 *)address);
}

PROGRAM(as_number) {
  by_number((__u64)arguments[0]);
  by_number((__u64)&saved);
  by_number((__u64)arguments[0]);
  return 0;
}

struct request {
  struct timespec64 *time;
  __u64 key, other;
};

static __always_inline void serve(struct request *request) {
  WORK(request->key);
  if (bpf_get_prandom_u32() & 1)
    COUNT(request->time);
  WORK(request->other++);
}

PROGRAM(in_struct) {
  struct request first = {arguments[0], 1}, second = {&saved, 2};
  serve(&first);
  serve(&second);
  return 0;
}

PROGRAM(in_rounds) {
  struct timespec64 *times[] = {arguments[0], &saved, arguments[0], &saved};
#pragma unroll
  for (int i = 0; i < 4; i++)
    COUNT(times[i]);
  return 0;
}

struct event {
  __u32 id;
  int result;
};

static __always_inline void judge(struct event *event) {
  WORK(event->id);
  if (++event->id == 7)
    event->result = -1;
}

SEC("lsm/file_open") int result_in_memory(void *ctx) {
  struct event event = {bpf_get_prandom_u32()};
  judge(&event);
  judge(&event);
  judge(&event);
  return event.result;
}
