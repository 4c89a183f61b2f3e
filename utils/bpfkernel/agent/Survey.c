//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Gets a verdict for every program of an application's object. Relocating a
// large object and creating its maps take longer than verifying most programs,
// so libbpf loads all of them in one go. Its calls to the kernel pass through
// here, and it is not told of a rejection, which would make it stop.
//
//===----------------------------------------------------------------------===//

#include "Attempt.h"
#include "Help.h"
#include "Loader.h"
#include <bpf/bpf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Entry {
  char *Name;
  const char *Type;
  struct Help Help;
  bool Reported;
};

static struct {
  const struct Request *Request;
  struct Entry *Entries;
  // Of the attempt that is under way.
  struct bpf_object *Object;
  struct Help MapHelp;
  bool AnyAccepted;
} Survey;

static void report(struct Entry *Entry, const char *Verdict) {
  sendText("name", Entry->Name);
  sendText("type", Entry->Type ? Entry->Type : "");
  sendText("help", Survey.MapHelp.Text);
  sendText("help", Entry->Help.Text);
  sendVerdict(Verdict);
  Entry->Reported = true;
}

typedef int LoadFunction(enum bpf_prog_type Type, const char *Name,
                         const char *License, const struct bpf_insn *Code,
                         size_t Slots, struct bpf_prog_load_opts *Options);
LoadFunction loadIntoKernel __asm__("__real_bpf_prog_load");
LoadFunction loadAndReport __asm__("__wrap_bpf_prog_load");

int loadAndReport(enum bpf_prog_type Type, const char *Name,
                  const char *License, const struct bpf_insn *Code,
                  size_t Slots, struct bpf_prog_load_opts *Options) {
  // libbpf also loads programs of its own, to probe the kernel.
  if (!Survey.Object || !Options || Options->log_buf != Log)
    return loadIntoKernel(Type, Name, License, Code, Slots, Options);

  struct Entry *Entry = Survey.Entries;
  while (strcmp(Entry->Name, Name) != 0)
    ++Entry;
  Log[0] = 0;
  startTimeLimit(Survey.Request);
  int FD = loadIntoKernel(Type, Name, License, Code, Slots, Options);
  bool TimedOut = endTimeLimit();

  if (FD >= 0) {
    Survey.AnyAccepted = true;
    sendSize(FD, Slots);
    report(Entry, isBTFRefused(Survey.Object) ? "unloadable" : "accepted");
    return FD;
  }
  // A map of tail calls or of cgroup storage belongs to the kind of program
  // that used it first. The others get fresh maps in the next attempt.
  if (!Survey.AnyAccepted || (FD != -EINVAL && FD != -EBUSY)) {
    snprintf(Warnings, sizeof Warnings, "the kernel refuses it: %s\n",
             strerror(-FD));
    report(Entry, TimedOut ? "timeout" : Log[0] ? "rejected" : "unloadable");
  }
  return open("/dev/null", O_RDONLY);
}

/// Loads those of the programs from \p First to before \p End that have no
/// verdict yet. Returns libbpf's error.
static int attempt(size_t First, size_t End) {
  struct bpf_object *Object = openObject(Survey.Request);
  Survey.MapHelp = helpMaps(Object);
  size_t I = 0;
  struct bpf_program *Program;
  bpf_object__for_each_program(Program, Object) {
    struct Entry *Entry = &Survey.Entries[I];
    bool Wanted = I >= First && I < End && !Entry->Reported;
    ++I;
    if (Wanted) {
      Entry->Help = helpProgram(Object, Program, Survey.Request->Survey.Data);
      Entry->Type = libbpf_bpf_prog_type_str(bpf_program__type(Program));
      captureLog(Survey.Request, Program);
      if (bpf_program__type(Program) == BPF_PROG_TYPE_UNSPEC) {
        snprintf(Warnings, sizeof Warnings,
                 "there is no program type for section '%s'\n",
                 bpf_program__section_name(Program));
        report(Entry, "unloadable");
      }
    }
    bpf_program__set_autoload(Program, Wanted && !Entry->Reported);
  }

  Warnings[0] = 0;
  Survey.Object = Object;
  Survey.AnyAccepted = false;
  int Error = bpf_object__load(Object);
  Survey.Object = NULL;
  bpf_object__close(Object);
  return Error;
}

static size_t countUnreported(size_t First, size_t End) {
  size_t Count = 0;
  for (size_t I = First; I < End; ++I)
    Count += !Survey.Entries[I].Reported;
  return Count;
}

static void giveUp(size_t First, size_t End) {
  for (size_t I = First; I < End; ++I)
    if (!Survey.Entries[I].Reported)
      report(&Survey.Entries[I], "unloadable");
}

/// Whether all were reported before the attempts stopped making progress.
static bool attemptAll(size_t First, size_t End) {
  for (size_t Left; (Left = countUnreported(First, End));) {
    attempt(First, End);
    if (countUnreported(First, End) == Left)
      return false;
  }
  return true;
}

/// Finds the programs that libbpf gives up on before the kernel sees them.
static void bisect(size_t First, size_t End) {
  if (attemptAll(First, End))
    return;
  if (countUnreported(First, End) == 1) {
    giveUp(First, End);
    return;
  }
  size_t Middle = (First + End) / 2;
  bisect(First, Middle);
  bisect(Middle, End);
}

void surveyObject(const struct Request *Request) {
  struct bpf_object *Object = openObject(Request);
  if (!Object) {
    sendVerdict("unloadable");
    return;
  }
  Survey.Request = Request;
  Survey.Entries = NULL;
  size_t Count = 0;
  struct bpf_program *Program;
  bpf_object__for_each_program(Program, Object) {
    Survey.Entries =
        reallocarray(Survey.Entries, ++Count, sizeof(struct Entry));
    Survey.Entries[Count - 1] =
        (struct Entry){.Name = strdup(bpf_program__name(Program))};
  }
  bpf_object__close(Object);

  if (!attemptAll(0, Count)) {
    // What fails without any program is the fault of none.
    if (attempt(0, 0))
      giveUp(0, Count);
    else
      bisect(0, Count);
  }
  for (size_t I = 0; I < Count; ++I)
    free(Survey.Entries[I].Name);
  free(Survey.Entries);
}
