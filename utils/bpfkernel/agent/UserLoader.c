//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Runs a loader that the host sent, to try objects with skeletons and with
// libraries other than libbpf.
//
//===----------------------------------------------------------------------===//

#include "Loader.h"
#include "Wire.h"
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SignalStatus = 128, CannotRunStatus = 127 };

void runLoader(const struct Request *Request) {
  saveField("/loader", Request->Loader);
  saveField("/object.o", Request->Object);
  FILE *Output = fopen("/output", "w+");
  if (!Output)
    err(1, "/output");

  pid_t Child = fork();
  if (!Child) {
    dup2(fileno(Output), STDOUT_FILENO);
    dup2(fileno(Output), STDERR_FILENO);
    alarm(atoi(Request->Seconds.Data));
    execl("/loader", "loader", "/object.o",
          Request->TargetBTF.Data ? TARGET_BTF_PATH : NULL, NULL);
    err(CannotRunStatus, "the loader must be a static x86-64 executable");
  }
  int Status = 0;
  waitpid(Child, &Status, 0);

  static char Text[1 << 20];
  rewind(Output);
  sendField("log", Text, fread(Text, 1, sizeof Text, Output));
  fclose(Output);
  sendNumber("retval", WIFEXITED(Status) ? WEXITSTATUS(Status)
                                         : SignalStatus + WTERMSIG(Status));
  sendText("verdict", "accepted");
}
