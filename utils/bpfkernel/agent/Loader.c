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
#include "Attempt.h"
#include "Wire.h"
#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

/// libbpf loads an object only once, so each program needs it opened anew.
static void loadProgram(const struct Request *Request, const char *Name) {
  struct bpf_object *Object = openObject(Request);
  struct bpf_program *Chosen = bpf_object__find_program_by_name(Object, Name);
  struct bpf_program *Program;
  bpf_object__for_each_program(Program, Object) {
    bpf_program__set_autoload(Program, Program == Chosen);
  }
  captureLog(Request, Chosen);
  prepareMaps(Object, Request->Uncreated);

  sendText("name", Name);
  sendText("type", libbpf_bpf_prog_type_str(bpf_program__type(Chosen)));
  startTimeLimit(Request);
  int Error = bpf_object__load(Object);
  bool TimedOut = endTimeLimit();
  if (Error) {
    sendVerdict(TimedOut ? "timeout" : Log[0] ? "rejected" : "unloadable");
  } else if (bpf_program__fd(Chosen) < 0 || isBTFRefused(Object)) {
    sendVerdict("unloadable");
  } else {
    sendSize(bpf_program__fd(Chosen), bpf_program__insn_cnt(Chosen));
    if (Request->Packet.Data && run(Chosen, Request->Packet))
      sendGlobals(Object);
    sendVerdict("accepted");
  }
  bpf_object__close(Object);
}

void loadObject(const struct Request *Request) {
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
