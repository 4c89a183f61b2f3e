//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Loads each program of an object on its own, so that each gets a verdict, and
// runs it with BPF_PROG_TEST_RUN. Nothing is attached or pinned.
//
//===----------------------------------------------------------------------===//

#include "Loader.h"
#include "Wire.h"
#include <bpf/bpf.h>
#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LogStatistics = 4, MaxFunctions = 256 };

static char Log[(1 << 24) - 1], Warnings[1 << 20];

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

static void sendVerdict(const char *Verdict) {
  sendText("log", Log);
  sendText("warnings", Warnings);
  sendText("verdict", Verdict);
}

static volatile sig_atomic_t TimedOut;
static void noteTimeout(int Signal) { TimedOut = 1; }

/// The verifier gives up when a signal is pending. libbpf then tries again, so
/// the signal repeats.
static int loadWithin(struct bpf_object *Object, int Seconds) {
  struct sigevent Event = {.sigev_notify = SIGEV_SIGNAL,
                           .sigev_signo = SIGUSR1};
  struct itimerspec Schedule = {.it_value.tv_sec = Seconds,
                                .it_interval.tv_nsec = 20000000};
  timer_t Timer;
  TimedOut = 0;
  signal(SIGUSR1, noteTimeout);
  if (timer_create(CLOCK_MONOTONIC, &Event, &Timer) ||
      timer_settime(Timer, 0, &Schedule, NULL))
    err(1, "timer");
  int Error = bpf_object__load(Object);
  timer_delete(Timer);
  return Error;
}

/// Applications often leave a map's size for their loader to set.
static void prepareMaps(struct bpf_object *Object, struct Bytes Uncreated) {
  struct bpf_map *Map;
  bpf_object__for_each_map(Map, Object) {
    bpf_map__set_pin_path(Map, NULL);
    if (Uncreated.Data &&
        !strncmp(bpf_map__name(Map), Uncreated.Data, Uncreated.Size))
      bpf_map__set_autocreate(Map, false);
    enum bpf_map_type Type = bpf_map__type(Map);
    bool IsStorage = Type == BPF_MAP_TYPE_CGROUP_STORAGE ||
                     Type == BPF_MAP_TYPE_PERCPU_CGROUP_STORAGE ||
                     (bpf_map__map_flags(Map) & BPF_F_NO_PREALLOC);
    if (!IsStorage && !bpf_map__max_entries(Map))
      bpf_map__set_max_entries(Map, 1);
  }
}

static void sendSize(const struct bpf_program *Program) {
  __u32 Lengths[MaxFunctions] = {0};
  struct bpf_prog_info Info = {.nr_jited_func_lens = MaxFunctions,
                               .jited_func_lens = (size_t)Lengths};
  __u32 InfoSize = sizeof Info;
  if (bpf_obj_get_info_by_fd(bpf_program__fd(Program), &Info, &InfoSize))
    err(1, "program information");
  size_t Total = 0;
  for (unsigned I = 0; I < MaxFunctions; ++I)
    Total += Lengths[I];
  sendNumber("jit_bytes", Total);
  sendNumber("slots", bpf_program__insn_cnt(Program));
}

static void sendGlobals(const struct bpf_object *Object) {
  const struct bpf_map *Map;
  bpf_object__for_each_map(Map, Object) {
    // libbpf puts the object's name before the section's.
    const char *Section = strchr(bpf_map__name(Map), '.');
    if (!bpf_map__is_internal(Map) || !Section)
      continue;
    const __u32 Key = 0, Size = bpf_map__value_size(Map);
    char *Contents = malloc(Size);
    if (Contents && !bpf_map_lookup_elem(bpf_map__fd(Map), &Key, Contents)) {
      sendText("section", Section);
      sendField("contents", Contents, Size);
    }
    free(Contents);
  }
}

static bool run(const struct bpf_program *Program, struct Bytes Packet) {
  static char Output[1 << 16];
  if (Packet.Size > sizeof Output)
    return false;
  struct bpf_test_run_opts Run = {.sz = sizeof Run};
  if (bpf_program__type(Program) == BPF_PROG_TYPE_SYSCALL) {
    Run.ctx_in = memcpy(Output, Packet.Data, Packet.Size);
    Run.ctx_size_in = Packet.Size;
  } else {
    Run.data_in = Packet.Data;
    Run.data_size_in = Packet.Size;
    Run.data_out = Output;
    Run.data_size_out = sizeof Output;
  }
  if (bpf_prog_test_run_opts(bpf_program__fd(Program), &Run))
    return false;
  sendNumber("retval", Run.retval);
  sendField("packet", Output, Run.ctx_in ? Packet.Size : Run.data_size_out);
  return true;
}

static struct bpf_object *openObject(const struct Request *Request) {
  struct bpf_object_open_opts Options = {
      .sz = sizeof Options,
      .object_name = "o",
      .btf_custom_path = Request->TargetBTF.Data ? TARGET_BTF_PATH : NULL};
  Log[0] = Warnings[0] = 0;
  return bpf_object__open_mem(Request->Object.Data, Request->Object.Size,
                              &Options);
}

/// libbpf loads an object only once, so each program needs it opened anew.
static void loadProgram(const struct Request *Request, const char *Name) {
  struct bpf_object *Object = openObject(Request);
  struct bpf_program *Chosen = bpf_object__find_program_by_name(Object, Name);
  struct bpf_program *Program;
  bpf_object__for_each_program(Program, Object) {
    bpf_program__set_autoload(Program, Program == Chosen);
  }
  bpf_program__set_log_buf(Chosen, Log, sizeof Log);
  bpf_program__set_log_level(Chosen,
                             LogStatistics | atoi(Request->LogLevel.Data));
  prepareMaps(Object, Request->Uncreated);

  sendText("name", Name);
  sendText("type", libbpf_bpf_prog_type_str(bpf_program__type(Chosen)));
  if (loadWithin(Object, atoi(Request->Seconds.Data))) {
    sendVerdict(TimedOut ? "timeout" : Log[0] ? "rejected" : "unloadable");
  } else if (bpf_program__fd(Chosen) < 0 ||
             (bpf_object__btf(Object) && bpf_object__btf_fd(Object) < 0)) {
    // libbpf carries on when the kernel refuses BTF that is optional.
    sendVerdict("unloadable");
  } else {
    sendSize(Chosen);
    if (Request->Packet.Data && run(Chosen, Request->Packet))
      sendGlobals(Object);
    sendVerdict("accepted");
  }
  bpf_object__close(Object);
}

void loadObject(const struct Request *Request) {
  libbpf_set_print(recordWarning);
  struct bpf_object *Object = openObject(Request);
  if (!Object) {
    sendVerdict("unloadable");
    return;
  }

  const char *Wanted = Request->Program.Data;
  bool Found = false;
  struct bpf_program *Program;
  bpf_object__for_each_program(Program, Object) {
    const char *Name = bpf_program__name(Program);
    if (!Wanted || !strcmp(Name, Wanted)) {
      loadProgram(Request, Name);
      Found = true;
    }
  }
  bpf_object__close(Object);
  if (!Found) {
    snprintf(Warnings, sizeof Warnings, "there is no program%s%s\n",
             Wanted ? " called " : "", Wanted ? Wanted : "");
    sendVerdict("unloadable");
  }
}
