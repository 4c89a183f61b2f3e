//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The contexts whose pointers all lead to a packet or a socket.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Contexts.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace llvm::bpf;

static constexpr ProgramType NetworkContexts[] = {
    ProgramType::SchedCls,       ProgramType::Xdp,
    ProgramType::CgroupSockAddr, ProgramType::CgroupSockopt,
    ProgramType::CgroupSysctl,   ProgramType::SockOps,
    ProgramType::SkLookup,       ProgramType::SkMsg,
    ProgramType::SkReuseport};

std::optional<ProgramType> bpf::findNetworkContextByName(StringRef Name) {
  for (ProgramType Type : NetworkContexts)
    if (getContextName(Type) == Name)
      return Type;
  return std::nullopt;
}

std::optional<ProgramType> bpf::findNetworkContextBySection(StringRef Section) {
  std::optional<ProgramKind> Kind = guessProgramKind(Section);
  return Kind ? findNetworkContextByName(getContextName(Kind->Type))
              : std::nullopt;
}

bool bpf::hasPacketPointerAt(ProgramType Type, int64_t Offset, unsigned Size) {
  std::optional<ContextField> Field =
      accessContext({Type}, {Offset, Size, /*IsWrite=*/false}, NewestKernel);
  return Field && (Field->Holds == ContextField::Packet ||
                   Field->Holds == ContextField::PacketEnd);
}

bool bpf::isInSomeContext(ContextField::Kind Wanted, FieldAccess Access) {
  return any_of(NetworkContexts, [&](ProgramType Type) {
    std::optional<ContextField> Field =
        accessContext({Type}, Access, NewestKernel);
    return Field && Field->Holds == Wanted;
  });
}
