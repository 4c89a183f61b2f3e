//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads and writes fields on a virtio serial port.
//
//===----------------------------------------------------------------------===//

#include "Wire.h"
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct Header {
  char Name[FieldNameSize];
  uint32_t Size;
};

static int Port;
static unsigned Patience;
static sigset_t PortEvent;

void openWire(unsigned IdleSeconds) {
  Patience = IdleSeconds;
  glob_t Ports;
  while (glob("/dev/vport*", 0, NULL, &Ports))
    usleep(10000);
  sigemptyset(&PortEvent);
  sigaddset(&PortEvent, SIGIO);
  sigprocmask(SIG_BLOCK, &PortEvent, NULL);
  // The device's file appears before the port is ready.
  while ((Port = open(Ports.gl_pathv[0], O_RDWR)) < 0 && errno == ENXIO)
    usleep(10000);
  if (Port < 0 || fcntl(Port, F_SETFL, O_ASYNC))
    err(1, "%s", Ports.gl_pathv[0]);
  globfree(&Ports);
}

static void receive(char *Data, size_t Size) {
  fcntl(Port, F_SETOWN, getpid());
  alarm(Patience);
  while (Size) {
    ssize_t Count = read(Port, Data, Size);
    if (Count < 0)
      err(1, "read");
    // Between clients the port is at its end, and only a signal tells of the
    // next one.
    if (!Count)
      sigwaitinfo(&PortEvent, NULL);
    Data += Count;
    Size -= Count;
  }
  alarm(0);
}

static void send(const char *Data, size_t Size) {
  alarm(Patience);
  while (Size) {
    ssize_t Count = write(Port, Data, Size);
    if (Count < 0)
      err(1, "write");
    Data += Count;
    Size -= Count;
  }
  alarm(0);
}

struct Bytes receiveField(char Name[FieldNameSize]) {
  struct Header Header;
  receive((char *)&Header, sizeof Header);
  memcpy(Name, Header.Name, FieldNameSize);
  struct Bytes Value = {calloc(Header.Size + 1UL, 1), Header.Size};
  if (!Value.Data)
    err(1, "calloc");
  receive(Value.Data, Value.Size);
  return Value;
}

void saveField(const char *Path, struct Bytes Value) {
  int File = creat(Path, 0755);
  if (File < 0 || write(File, Value.Data, Value.Size) != (ssize_t)Value.Size)
    err(1, "%s", Path);
  close(File);
}

void sendField(const char *Name, const void *Data, size_t Size) {
  struct Header Header = {.Size = Size};
  snprintf(Header.Name, FieldNameSize, "%s", Name);
  send((const char *)&Header, sizeof Header);
  send(Data, Size);
}

void sendText(const char *Name, const char *Text) {
  sendField(Name, Text, strlen(Text));
}

void sendNumber(const char *Name, size_t Number) {
  char Text[24];
  snprintf(Text, sizeof Text, "%zu", Number);
  sendText(Name, Text);
}
