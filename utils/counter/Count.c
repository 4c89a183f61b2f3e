//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The first process of a guest whose clock ticks once for each instruction. The
// kernel's own account of a program's run time is then a count of instructions.
//
// It reads /objects/*.o, /packet, /rules, /programs (a shell pattern) and
// /entries/MAP (keys, each followed by its value), and reports on the console.
//
//===----------------------------------------------------------------------===//

#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include "../bpfkernel/agent/Help.h"
#include "Events.h"
#include <bpf/bpf.h>
#include <err.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <net/if.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/resource.h>
#include <unistd.h>

/// The first round fills caches and maps. Of the others the cheapest counts,
/// since an interrupt may fall into any.
enum { Rounds = 6, HashEntries = 1024, MaxOpenFiles = 1 << 16 };

struct File {
  char Data[1 << 16];
  size_t Size;
};

struct Meter {
  struct bpf_link *Link;
  __u64 Time, Runs;
  /// For a run, in the cheapest round so far; or 0.
  __u64 Least;
};

static struct File Packet, Rules, Programs;

static void readFile(const char *Path, struct File *Into) {
  FILE *Stream = fopen(Path, "r");
  Into->Size = Stream ? fread(Into->Data, 1, sizeof Into->Data - 1, Stream) : 0;
  if (Stream)
    fclose(Stream);
}

typedef int LoadFunction(enum bpf_prog_type Type, const char *Name,
                         const char *License, const struct bpf_insn *Code,
                         size_t Slots, struct bpf_prog_load_opts *Options);
LoadFunction loadIntoKernel __asm__("__real_bpf_prog_load");
LoadFunction loadOrPassOver __asm__("__wrap_bpf_prog_load");

/// One rejection would make libbpf give up the whole object. Its own probes of
/// the kernel have no function information.
int loadOrPassOver(enum bpf_prog_type Type, const char *Name,
                   const char *License, const struct bpf_insn *Code,
                   size_t Slots, struct bpf_prog_load_opts *Options) {
  int FD = loadIntoKernel(Type, Name, License, Code, Slots, Options);
  return FD < 0 && Options && Options->func_info_cnt
             ? open("/dev/null", O_RDONLY)
             : FD;
}

static void fillMap(struct bpf_map *Map) {
  static struct File Entries;
  char Path[256];
  snprintf(Path, sizeof Path, "/entries/%s", bpf_map__name(Map));
  readFile(Path, &Entries);
  size_t Key = bpf_map__key_size(Map), Value = bpf_map__value_size(Map);
  for (size_t At = 0; At < Entries.Size; At += Key + Value)
    if (Entries.Size % (Key + Value) ||
        bpf_map_update_elem(bpf_map__fd(Map), Entries.Data + At,
                            Entries.Data + At + Key, BPF_ANY))
      printf("error: '%s' refuses an entry; its keys have %zu bytes and its "
             "values %zu\n",
             bpf_map__name(Map), Key, Value);
}

static bool load(struct bpf_object *Object) {
  helpMaps(Object);
  struct bpf_map *Map;
  bpf_object__for_each_map(Map, Object) {
    const char *Type = libbpf_bpf_map_type_str(bpf_map__type(Map));
    if (Type && strstr(Type, "hash") && bpf_map__max_entries(Map) == 1)
      bpf_map__set_max_entries(Map, HashEntries);
  }
  struct bpf_program *Program;
  bpf_object__for_each_program(Program, Object) {
    helpProgram(Object, Program, Rules.Data);
    bpf_program__set_autoload(
        Program,
        bpf_program__type(Program) != BPF_PROG_TYPE_UNSPEC &&
            !fnmatch(Programs.Data, bpf_program__name(Program), FNM_EXTMATCH));
  }
  if (bpf_object__load(Object))
    return false;
  bpf_object__for_each_map(Map, Object) fillMap(Map);
  return true;
}

static bool takesPackets(const struct bpf_program *Program) {
  return bpf_program__type(Program) == BPF_PROG_TYPE_XDP ||
         bpf_program__type(Program) == BPF_PROG_TYPE_SCHED_CLS;
}

static void sendPacket(int FD) {
  struct bpf_test_run_opts Options = {.sz = sizeof Options,
                                      .data_in = Packet.Data,
                                      .data_size_in = Packet.Size};
  bpf_prog_test_run_opts(FD, &Options);
}

static void endRound(int Round, int FD, struct Meter *M) {
  struct bpf_prog_info Info = {0};
  __u32 Size = sizeof Info;
  if (bpf_obj_get_info_by_fd(FD, &Info, &Size) || Info.run_cnt == M->Runs)
    return;
  __u64 Each = (Info.run_time_ns - M->Time) / (Info.run_cnt - M->Runs);
  if (Round && (!M->Least || Each < M->Least))
    M->Least = Each;
  M->Time = Info.run_time_ns;
  M->Runs = Info.run_cnt;
}

/// What the kernel's accounting adds to each run: all that an empty one takes.
static __u64 measureOverhead(void) {
  const struct bpf_insn Empty[] = {{.code = BPF_ALU64 | BPF_MOV},
                                   {.code = BPF_JMP | BPF_EXIT}};
  int FD = bpf_prog_load(BPF_PROG_TYPE_SCHED_CLS, NULL, "GPL", Empty, 2, NULL);
  struct Meter M = {0};
  for (int Round = 0; Round < Rounds; ++Round) {
    sendPacket(FD);
    endRound(Round, FD, &M);
  }
  if (!M.Least)
    puts("error: the kernel refuses the packet");
  return M.Least;
}

static void measure(const char *Path, struct bpf_object *Object,
                    __u64 Overhead) {
  size_t Count = 0;
  struct bpf_program *Program;
  bpf_object__for_each_program(Program, Object)++ Count;
  struct Meter *Meters = calloc(Count + 1, sizeof *Meters), *M = Meters;
  bpf_object__for_each_program(Program, Object) {
    (M++)->Link = bpf_program__attach(Program);
  }
  for (int Round = 0; Round < Rounds; ++Round) {
    causeEvents();
    M = Meters;
    bpf_object__for_each_program(Program, Object) {
      if (takesPackets(Program))
        sendPacket(bpf_program__fd(Program));
      endRound(Round, bpf_program__fd(Program), M++);
    }
  }
  M = Meters;
  bpf_object__for_each_program(Program, Object) {
    if (M->Least > Overhead)
      printf("count: %s %s %s %llu %zu\n", Path, bpf_program__name(Program),
             takesPackets(Program) ? "packets" : "events", M->Least - Overhead,
             bpf_program__insn_cnt(Program));
    bpf_link__destroy((M++)->Link);
  }
  free(Meters);
}

static void setUp(void) {
  struct ifreq Loopback = {.ifr_name = "lo", .ifr_flags = IFF_UP};
  if (mount("proc", "/proc", "proc", 0, NULL) ||
      mount("sysfs", "/sys", "sysfs", 0, NULL) ||
      mount("tracefs", "/sys/kernel/tracing", "tracefs", 0, NULL) ||
      mount("devtmpfs", "/dev", "devtmpfs", 0, NULL) ||
      setrlimit(RLIMIT_MEMLOCK,
                &(struct rlimit){RLIM_INFINITY, RLIM_INFINITY}) ||
      setrlimit(RLIMIT_NOFILE, &(struct rlimit){MaxOpenFiles, MaxOpenFiles}) ||
      ioctl(socket(AF_INET, SOCK_DGRAM, 0), SIOCSIFFLAGS, &Loopback) ||
      bpf_enable_stats(BPF_STATS_RUN_TIME) < 0)
    err(1, "cannot set the guest up");
  libbpf_set_print(NULL);
  readFile("/packet", &Packet);
  readFile("/rules", &Rules);
  readFile("/programs", &Programs);
}

int main(void) {
  // As the child that causes the events of an exec.
  if (getpid() != 1)
    return 0;
  setUp();
  __u64 Overhead = measureOverhead();
  glob_t Paths;
  if (!glob("/objects/*.o", 0, NULL, &Paths))
    for (char **Path = Paths.gl_pathv; *Path; ++Path) {
      struct bpf_object *Object = bpf_object__open(*Path);
      if (Object && load(Object))
        measure(*Path, Object, Overhead);
      bpf_object__close(Object);
    }
  puts("count: end");
  // Waits until the console has written everything.
  ioctl(STDOUT_FILENO, TCSBRK, 1);
  return reboot(RB_POWER_OFF);
}
