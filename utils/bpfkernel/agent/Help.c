//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Help.h"
#include <bpf/bpf.h>
#include <bpf/btf.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#define LENGTH(Array) (sizeof(Array) / sizeof *(Array))

enum { MaxSectionName = 256, PageSize = 4096, MaxStackTrace = 127 * 8 };

static void record(struct Help *Help, const char *What, const char *Name) {
  char Line[sizeof Help->Text];
  snprintf(Line, sizeof Line, "%s%s\n", What, Name);
  if (!strstr(Help->Text, Line) &&
      strlen(Help->Text) + strlen(Line) < sizeof Help->Text)
    strcat(Help->Text, Line);
}

/// The smallest size of a map. It is zero if the kernel or libbpf chooses.
static __u32 enoughEntries(enum bpf_map_type Type) {
  switch (Type) {
  case BPF_MAP_TYPE_CGROUP_STORAGE:
  case BPF_MAP_TYPE_PERCPU_CGROUP_STORAGE:
  case BPF_MAP_TYPE_PERF_EVENT_ARRAY:
    return 0;
  case BPF_MAP_TYPE_RINGBUF:
  case BPF_MAP_TYPE_USER_RINGBUF:
    return PageSize;
  default: {
    const char *Name = libbpf_bpf_map_type_str(Type);
    return Name && !strstr(Name, "storage");
  }
  }
}

static void sizeMap(struct bpf_map *Map, struct Help *Help) {
  enum bpf_map_type Type = bpf_map__type(Map);
  const char *Name = libbpf_bpf_map_type_str(Type);
  __u32 Enough = enoughEntries(Type);
  if (!Enough)
    return;
  if (!bpf_map__max_entries(Map)) {
    bpf_map__set_max_entries(Map, Enough);
    record(Help, "unsized maps get a size", "");
  }
  // Allocating these takes long under emulation. An array's size is left, since
  // the verifier compares constant keys with it.
  if (Type == BPF_MAP_TYPE_STACK_TRACE || strstr(Name, "ringbuf") ||
      (strstr(Name, "hash") && Type != BPF_MAP_TYPE_HASH_OF_MAPS))
    bpf_map__set_max_entries(Map, Enough);
  if (Type == BPF_MAP_TYPE_STACK_TRACE && !bpf_map__value_size(Map)) {
    bpf_map__set_value_size(Map, MaxStackTrace);
    record(Help, "unsized maps get a size", "");
  }
}

/// The kernel needs an example of the maps that a map of maps will hold.
static void giveInnerMap(struct bpf_map *Map, struct Help *Help) {
  const struct bpf_map *Inner = bpf_map__inner_map(Map);
  if (Inner && bpf_map__max_entries(Inner))
    return;
  // Without a definition: most programs pass with a short key and a long value.
  struct bpf_map_create_opts Options = {
      .sz = sizeof Options, .map_flags = Inner ? bpf_map__map_flags(Inner) : 0};
  enum bpf_map_type Type = Inner ? bpf_map__type(Inner) : BPF_MAP_TYPE_HASH;
  int FD = bpf_map_create(Type, NULL, Inner ? bpf_map__key_size(Inner) : 4,
                          Inner ? bpf_map__value_size(Inner) : PageSize,
                          enoughEntries(Type), &Options);
  if (FD >= 0 && !bpf_map__set_inner_map_fd(Map, FD))
    record(Help, "maps of maps get an inner map", "");
}

static bool kernelLacks(enum bpf_map_type Type) {
  // The oldest guest has all types up to this one.
  return Type > BPF_MAP_TYPE_INODE_STORAGE &&
         !libbpf_probe_bpf_map_type(Type, NULL);
}

struct Help helpMaps(struct bpf_object *Object) {
  struct Help Help = {0};
  struct bpf_map *Map;
  bpf_object__for_each_map(Map, Object) {
    enum bpf_map_type Type = bpf_map__type(Map);
    if (bpf_map__pin_path(Map)) {
      bpf_map__set_pin_path(Map, NULL);
      record(&Help, "maps are not pinned", "");
    }
    if (kernelLacks(Type)) {
      bpf_map__set_autocreate(Map, false);
      record(&Help, "maps of types that the kernel lacks are left out", "");
    }
    sizeMap(Map, &Help);
    if (Type == BPF_MAP_TYPE_ARRAY_OF_MAPS || Type == BPF_MAP_TYPE_HASH_OF_MAPS)
      giveInnerMap(Map, &Help);
  }
  return Help;
}

static bool applyRules(const struct bpf_program *Program, const char *Rules,
                       char Section[MaxSectionName]) {
  char Pattern[MaxSectionName];
  for (int Length;
       sscanf(Rules, " %255[^=]=%255[^\n]%n", Pattern, Section, &Length) == 2;
       Rules += Length)
    if (!fnmatch(Pattern, bpf_program__name(Program), 0) ||
        !fnmatch(Pattern, bpf_program__section_name(Program), 0))
      return true;
  return false;
}

/// The name of the struct that the program's first parameter points to.
static const char *contextName(const struct bpf_object *Object,
                               const struct bpf_program *Program) {
  const struct btf *BTF = bpf_object__btf(Object);
  int ID = BTF ? btf__find_by_name_kind(BTF, bpf_program__name(Program),
                                        BTF_KIND_FUNC)
               : -1;
  if (ID < 0)
    return "";
  const struct btf_type *Type =
      btf__type_by_id(BTF, btf__type_by_id(BTF, ID)->type);
  if (!btf_vlen(Type))
    return "";
  Type = btf__type_by_id(BTF, btf_params(Type)->type);
  while (btf_is_ptr(Type) || btf_is_mod(Type) || btf_is_typedef(Type))
    Type = btf__type_by_id(BTF, Type->type);
  return btf__name_by_offset(BTF, Type->name_off);
}

/// The section that libbpf knows for a program in one that it does not.
static const char *guessSection(const struct bpf_object *Object,
                                const struct bpf_program *Program) {
  // Older loaders took any name that starts with the prefix.
  static const struct {
    const char *Prefix, *Context, *Section;
  } Kinds[] = {{"xdp", "xdp_md", "xdp"},
               {"classifier", "__sk_buff", "tc"},
               {"socket", "__sk_buff", "socket"},
               {"cgroup_skb", "__sk_buff", "cgroup_skb/egress"},
               {"sk_skb", "__sk_buff", "sk_skb"},
               {"kprobe", "pt_regs", "kprobe"},
               {"raw_t", "bpf_raw_tracepoint_args", "raw_tp"},
               {"perf_event", "bpf_perf_event_data", "perf_event"},
               {"sockops", "bpf_sock_ops", "sockops"},
               {"sk_msg", "sk_msg_md", "sk_msg"},
               {"sk_lookup", "bpf_sk_lookup", "sk_lookup"},
               {"sk_reuseport", "sk_reuseport_md", "sk_reuseport"},
               {"cgroup/sock", "bpf_sock", "cgroup/sock"},
               {"cgroup/connect", "bpf_sock_addr", "cgroup/connect4"},
               {"cgroup/dev", "bpf_cgroup_dev_ctx", "cgroup/dev"},
               {"cgroup/sysctl", "bpf_sysctl", "cgroup/sysctl"},
               {"cgroup/getsockopt", "bpf_sockopt", "cgroup/getsockopt"}};
  const char *Context = contextName(Object, Program), *Best = NULL;
  int BestScore = 0;
  for (size_t I = 0; I < LENGTH(Kinds); ++I) {
    int Score = 2 * !strcmp(Context, Kinds[I].Context) +
                !strncmp(bpf_program__section_name(Program), Kinds[I].Prefix,
                         strlen(Kinds[I].Prefix));
    if (Score > BestScore) {
      Best = Kinds[I].Section;
      BestScore = Score;
    }
  }
  return Best;
}

static void giveTarget(struct bpf_program *Program, const char *Section,
                       struct Help *Help) {
  const char *StandIn;
  switch (bpf_program__expected_attach_type(Program)) {
  case BPF_TRACE_FENTRY:
  case BPF_TRACE_FEXIT:
    StandIn = "bpf_fentry_test6";
    break;
  case BPF_MODIFY_RETURN:
    StandIn = "bpf_modify_return_test";
    break;
  case BPF_LSM_MAC:
    StandIn = "file_open";
    break;
  case BPF_TRACE_RAW_TP:
  case BPF_TRACE_ITER:
    // Another one's context would have nothing in common with this one's.
    StandIn = NULL;
    break;
  default:
    return;
  }
  const char *Slash = strchr(Section, '/');
  if (Slash && !bpf_program__set_attach_target(Program, 0, Slash + 1))
    return;
  if (StandIn && !bpf_program__set_attach_target(Program, 0, StandIn))
    record(Help, "a missing attach target is replaced by ", StandIn);
}

struct Help helpProgram(const struct bpf_object *Object,
                        struct bpf_program *Program, const char *Rules) {
  struct Help Help = {0};
  char Ruled[MaxSectionName];
  const char *Section = NULL;
  if (applyRules(Program, Rules, Ruled))
    Section = Ruled;
  else if (bpf_program__type(Program) == BPF_PROG_TYPE_UNSPEC)
    Section = guessSection(Object, Program);

  enum bpf_prog_type Type = BPF_PROG_TYPE_UNSPEC;
  enum bpf_attach_type AttachType = 0;
  if (Section) {
    if (!libbpf_prog_type_by_name(Section, &Type, &AttachType))
      record(&Help, "loaded as ", Section);
    bpf_program__set_type(Program, Type);
    bpf_program__set_expected_attach_type(Program, AttachType);
  }
  giveTarget(Program, Section ? Section : bpf_program__section_name(Program),
             &Help);
  return Help;
}
