// Reads and writes every part of contexts and sockets, in every size.

#include "Guest.h"
#include "Kernel/Helpers.h"

using namespace llvm;
using namespace llvm::bpf;

static std::string describe(const std::optional<ContextField> &Field) {
  if (!Field)
    return "";
  switch (Field->Holds) {
  case ContextField::Number:
    return "scalar";
  case ContextField::Packet:
  case ContextField::PacketMeta:
    return "packet";
  case ContextField::PacketEnd:
    return "pkt_end";
  case ContextField::FlowKeys:
    return "flow_keys";
  case ContextField::Socket:
    return describe(Field->View, Field->MayBeNull);
  case ContextField::KernelPointer:
    return "ptr";
  case ContextField::TracepointBuffer:
    return "tp_buffer";
  }
  abort();
}

/// \p Code leaves a pointer to the structure in r1.
static std::string askKernel(Program Code, FieldAccess Access) {
  Code.set(2, 0);
  if (Access.IsWrite)
    Code.store(1, Access.Offset, 2, Access.Size);
  else
    Code.load(2, 1, Access.Offset, Access.Size);
  std::string Answer = Code.describe(2);
  // Some accesses are refused only when they come to be translated.
  return Answer.empty() || Code.loads() ? Answer : "";
}

static void
probe(const char *Name, const Program &Start, int End,
      function_ref<std::optional<ContextField>(FieldAccess)> AskTables) {
  for (bool IsWrite : {false, true})
    for (unsigned Size : {1, 2, 4, 8})
      // Half of these are misaligned.
      for (int Offset = 0; Offset < End; Offset += (Size + 1) / 2) {
        FieldAccess Access = {Offset, Size, IsWrite};
        std::optional<ContextField> Field = AskTables(Access);
        bool IsPointer = Field && Field->Holds != ContextField::Number;
        if (IsPointer || isSampled(Offset % Size ? 16 : Field ? 1 : 2))
          expect("fields", askKernel(Start, Access), describe(Field),
                 "%s %s %u bytes at %d", Name, IsWrite ? "writes" : "reads",
                 Size, Offset);
      }
}

static void probeSocket(const char *Name, SocketKind View, unsigned Cast) {
  const Subject Classifier = {"tc", BPF_PROG_TYPE_SCHED_CLS, 0};
  Program Code(Classifier);
  Code.load(1, 1, offsetof(__sk_buff, sk), 8);
  Code.leaveUnless(BPF_JNE, 1);
  if (Cast) {
    Code.call(Cast);
    Code.leaveUnless(BPF_JNE, 0);
    Code.copy(1, 0);
  }
  probe(Name, Code, 120,
        [&](FieldAccess Access) { return accessSocket(View, Access, Kernel); });
}

/// Tries the packet of a program whose context leads to one.
static void probePacket(const Subject &S) {
  Program Code(S);
  if (!findPacket(Code, S, /*Context=*/1, /*Dst=*/2))
    return;
  PacketAccess Allowed = getPacketAccess(S.Kind.Type);
  Code.load(3, 2, 0, 1);
  expect("fields", yesOrNo(Code.passes()),
         yesOrNo(Allowed != PacketAccess::None), "%s reads the packet",
         S.Section);
  Code.store(2, 0, 3, 1);
  expect("fields", yesOrNo(Code.passes()),
         yesOrNo(Allowed == PacketAccess::ReadAndWrite), "%s writes the packet",
         S.Section);
}

bool bpf::findField(Program &Code, const Subject &S, ContextField::Kind Wanted,
                    int Context, int Dst) {
  for (int Offset = 0; Offset < 256; Offset += 4)
    for (unsigned Size : {4, 8})
      if (auto Field = accessContext(S.Kind, {Offset, Size, false}, Kernel);
          Field && Field->Holds == Wanted) {
        Code.load(Dst, Context, Offset, Size);
        return true;
      }
  return false;
}

bool bpf::findPacket(Program &Code, const Subject &S, int Context, int Dst) {
  if (!findField(Code, S, ContextField::Packet, Context, Dst) ||
      !findField(Code, S, ContextField::PacketEnd, Context, 5))
    return false;
  Code.copy(4, Dst);
  Code.add(4, DataSize);
  Code.leaveUnless(BPF_JLE | BPF_X, 4, 5);
  return true;
}

void bpf::probeFields(ArrayRef<Subject> Subjects) {
  for (const Subject &S : Subjects) {
    probe(S.Section, Program(S), S.ContextSize, [&](FieldAccess Access) {
      return accessContext(S.Kind, Access, Kernel);
    });
    probePacket(S);
  }
  probeSocket("sock_common", SocketKind::Common, 0);
  probeSocket("sock", SocketKind::Full, SkFullsock);
  probeSocket("tcp_sock", SocketKind::Tcp, TcpSock);
}
