//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Attempt.h"
#include <bpf/bpf.h>
#include <bpf/btf.h>
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LogStatistics = 4, MaxFunctions = 256 };

char Log[], Warnings[];

// Under emulation, parsing the kernel's BTF takes longer than most loads. The
// linker sends libbpf's own calls here, and one copy serves all objects.
static struct btf *KernelBTF;
struct btf *parseKernelBTF(void) __asm__("__real_btf__load_vmlinux_btf");
struct btf *getKernelBTF(void) __asm__("__wrap_btf__load_vmlinux_btf");
void freeBTF(struct btf *BTF) __asm__("__real_btf__free");
void releaseBTF(struct btf *BTF) __asm__("__wrap_btf__free");

struct btf *getKernelBTF(void) {
  if (!KernelBTF)
    KernelBTF = parseKernelBTF();
  return KernelBTF;
}

void releaseBTF(struct btf *BTF) {
  if (BTF != KernelBTF)
    freeBTF(BTF);
}

static int recordWarning(enum libbpf_print_level Level, const char *Format,
                         va_list Arguments) {
  if (Level != LIBBPF_WARN)
    return 0;
  size_t Used = strlen(Warnings);
  return vsnprintf(Warnings + Used, sizeof Warnings - Used, Format, Arguments);
}

struct bpf_object *openObject(const struct Request *Request) {
  struct bpf_object_open_opts Options = {
      .sz = sizeof Options,
      .object_name = "o",
      .btf_custom_path = Request->TargetBTF.Data ? TARGET_BTF_PATH : NULL};
  libbpf_set_print(recordWarning);
  Log[0] = Warnings[0] = 0;
  return bpf_object__open_mem(Request->Object.Data, Request->Object.Size,
                              &Options);
}

void captureLog(const struct Request *Request, struct bpf_program *Program) {
  bpf_program__set_log_buf(Program, Log, sizeof Log);
  bpf_program__set_log_level(Program,
                             LogStatistics | atoi(Request->LogLevel.Data));
}

static timer_t Timer;
static volatile sig_atomic_t TimedOut;
static void noteTimeout(int Signal) { TimedOut = 1; }

/// The verifier gives up when a signal is pending. libbpf then tries again, so
/// the signal repeats.
void startTimeLimit(const struct Request *Request) {
  struct sigevent Event = {.sigev_notify = SIGEV_SIGNAL,
                           .sigev_signo = SIGUSR1};
  struct itimerspec Schedule = {.it_value.tv_sec = atoi(Request->Seconds.Data),
                                .it_interval.tv_nsec = 20000000};
  TimedOut = 0;
  signal(SIGUSR1, noteTimeout);
  if (timer_create(CLOCK_MONOTONIC, &Event, &Timer) ||
      timer_settime(Timer, 0, &Schedule, NULL))
    err(1, "timer");
}

bool endTimeLimit(void) {
  timer_delete(Timer);
  return TimedOut;
}

bool isBTFRefused(const struct bpf_object *Object) {
  return bpf_object__btf(Object) && bpf_object__btf_fd(Object) < 0;
}

void sendSize(int ProgramFD, size_t Slots) {
  __u32 Lengths[MaxFunctions] = {0};
  struct bpf_prog_info Info = {.nr_jited_func_lens = MaxFunctions,
                               .jited_func_lens = (size_t)Lengths};
  __u32 InfoSize = sizeof Info;
  if (bpf_obj_get_info_by_fd(ProgramFD, &Info, &InfoSize))
    err(1, "program information");
  size_t Total = 0;
  for (unsigned I = 0; I < MaxFunctions; ++I)
    Total += Lengths[I];
  sendNumber("jit_bytes", Total);
  sendNumber("slots", Slots);
}

void sendVerdict(const char *Verdict) {
  sendText("log", Log);
  sendText("warnings", Warnings);
  sendText("verdict", Verdict);
}
