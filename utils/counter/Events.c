//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Does a little of what processes do, for tracing programs to see.
//
//===----------------------------------------------------------------------===//

#include "Events.h"
#include <fcntl.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char Buffer[4096];

static void useFile(void) {
  struct stat Status;
  int File = open("/scratch", O_CREAT | O_RDWR, 0600);
  write(File, Buffer, sizeof Buffer);
  pread(File, Buffer, sizeof Buffer, 0);
  fsync(File);
  char *Page = mmap(NULL, sizeof Buffer, PROT_WRITE, MAP_PRIVATE, File, 0);
  *Page = 1;
  mprotect(Page, sizeof Buffer, PROT_READ);
  munmap(Page, sizeof Buffer);
  close(File);
  stat("/scratch", &Status);
  rename("/scratch", "/renamed");
  unlink("/renamed");
}

/// Over the guest's loopback device.
static void useConnection(void) {
  struct sockaddr_in Place = {.sin_family = AF_INET,
                              .sin_addr = {htonl(INADDR_LOOPBACK)}};
  struct sockaddr *Address = (struct sockaddr *)&Place;
  socklen_t Size = sizeof Place;
  int Listener = socket(AF_INET, SOCK_STREAM, 0);
  int Client = socket(AF_INET, SOCK_STREAM, 0);
  if (!bind(Listener, Address, Size) && !listen(Listener, 1) &&
      !getsockname(Listener, Address, &Size) &&
      !connect(Client, Address, Size)) {
    int Server = accept(Listener, NULL, NULL);
    write(Client, Buffer, sizeof Buffer);
    read(Server, Buffer, sizeof Buffer);
    close(Server);
  }
  close(Client);
  close(Listener);
}

static void useProcess(void) {
  pid_t Child = fork();
  if (!Child)
    _exit(execl("/init", "child", NULL));
  kill(Child, SIGCONT);
  waitpid(Child, NULL, 0);
}

void causeEvents(void) {
  useFile();
  useConnection();
  useProcess();
}
