//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The guest's first process. It sets the system up, then keeps a child serving
// requests, so that an object which crashes libbpf does not cost a boot.
//
//===----------------------------------------------------------------------===//

#include "Loader.h"
#include "Wire.h"
#include <err.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

// Each map and each program of an object is an open file.
enum { MaxOpenFiles = 1 << 16 };

static void mountFileSystem(const char *Type, const char *Path) {
  mkdir(Path, 0755);
  if (mount(Type, Path, Type, 0, NULL))
    err(1, "%s", Path);
}

static void loadModules(void) {
  glob_t Modules;
  if (glob("/modules/*", 0, NULL, &Modules))
    return;
  for (char **Path = Modules.gl_pathv; *Path; ++Path) {
    int Module = open(*Path, O_RDONLY);
    // A module for a feature that this CPU lacks declines to load.
    if (syscall(SYS_finit_module, Module, "", 0))
      warn("%s", *Path);
    close(Module);
  }
  globfree(&Modules);
}

static void serveRequest(void) {
  struct Request Request = {0};
  const struct {
    const char *Name;
    struct Bytes *Value;
  } Fields[] = {
      {"object", &Request.Object},      {"packet", &Request.Packet},
      {"program", &Request.Program},    {"target-btf", &Request.TargetBTF},
      {"log-level", &Request.LogLevel}, {"seconds", &Request.Seconds},
      {"loader", &Request.Loader},      {"uncreated", &Request.Uncreated},
      {"survey", &Request.Survey}};
  const size_t NumFields = sizeof Fields / sizeof *Fields;

  while (!Request.Object.Data) {
    char Name[FieldNameSize];
    struct Bytes Value = receiveField(Name);
    size_t I = 0;
    while (strcmp(Name, Fields[I].Name) != 0)
      if (++I == NumFields)
        errx(1, "unknown field %s", Name);
    *Fields[I].Value = Value;
  }
  if (Request.TargetBTF.Data)
    saveField(TARGET_BTF_PATH, Request.TargetBTF);
  if (Request.Loader.Data)
    runLoader(&Request);
  else if (Request.Survey.Data)
    surveyObject(&Request);
  else
    loadObject(&Request);
  sendText("end", "");
  for (size_t I = 0; I < NumFields; ++I)
    free(Fields[I].Value->Data);
}

int main(int ArgumentCount, char **Arguments) {
  if (getpid() != 1 || ArgumentCount < 2)
    errx(1, "this is a guest's init, and takes the seconds to stay idle");
  mountFileSystem("devtmpfs", "/dev");
  mountFileSystem("proc", "/proc");
  mountFileSystem("sysfs", "/sys");
  mountFileSystem("bpf", "/sys/fs/bpf");
  // Before 5.11, maps and programs count as locked memory.
  if (setrlimit(RLIMIT_MEMLOCK,
                &(struct rlimit){RLIM_INFINITY, RLIM_INFINITY}) ||
      setrlimit(RLIMIT_NOFILE, &(struct rlimit){MaxOpenFiles, MaxOpenFiles}))
    err(1, "setrlimit");
  loadModules();
  openWire(atoi(Arguments[ArgumentCount - 1]));

  for (;;) {
    pid_t Server = fork();
    if (!Server)
      for (;;)
        serveRequest();
    int Status = 0;
    waitpid(Server, &Status, 0);
    if (!WIFSIGNALED(Status) || WTERMSIG(Status) == SIGALRM)
      return reboot(RB_POWER_OFF);
    sendText("warnings", "libbpf crashed\n");
    sendText("verdict", "unloadable");
    sendText("end", "");
  }
}
