//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the kernel provides around a program: its context, packet and helpers.
//
//===----------------------------------------------------------------------===//

#include "Machine.h"
#include <cerrno>
#include <cstring>

using namespace llvm;
using namespace llvm::bpfrun;

namespace {
enum Helper {
  MapLookupElem = 1,
  MapUpdateElem = 2,
  MapDeleteElem = 3,
  KtimeGetNs = 5,
  TracePrintk = 6,
  GetPrandomU32 = 7,
  GetSmpProcessorId = 8,
  SkbStoreBytes = 9,
  SkbLoadBytes = 26,
  XdpAdjustHead = 44,
  ProbeReadKernel = 113,
  Loop = 181,
  XdpLoadBytes = 189,
  XdpStoreBytes = 190,
};

enum UpdateFlag { OnlyIfAbsent = 1, OnlyIfPresent = 2 };

/// Offsets in `struct xdp_md` and `struct __sk_buff`.
struct ContextLayout {
  unsigned Size, Data, DataEnd, DataMeta, InterfaceIndex;
};
constexpr ContextLayout XDPLayout = {24, 0, 4, 8, 12};
constexpr ContextLayout SocketBufferLayout = {192, 76, 80, 140, 40};
constexpr unsigned SocketBufferLength = 0, SocketBufferProtocol = 16;

constexpr unsigned EthernetHeaderSize = 14, EtherTypeOffset = 12;
constexpr int XDPHeadroom = 216;
constexpr unsigned LoopbackIndex = 1;
} // namespace

static const ContextLayout &layoutOf(ContextKind Kind) {
  return Kind == ContextKind::XDP ? XDPLayout : SocketBufferLayout;
}

uint64_t Machine::makeContext(ContextKind Kind, ArrayRef<uint8_t> Bytes) {
  KindOfContext = Kind;
  Packet = &Mem.add("the packet", Region::Data, 0);
  Packet->Bytes = Bytes;
  Context = &Mem.add("the context", Region::Context, layoutOf(Kind).Size);
  uint8_t *Fields = Context->Bytes.data();
  Mem.encode(Fields + layoutOf(Kind).InterfaceIndex, 4, LoopbackIndex);
  if (Kind == ContextKind::SocketBuffer) {
    Mem.encode(Fields + SocketBufferLength, 4, Bytes.size());
    if (Bytes.size() >= EthernetHeaderSize)
      Mem.encode(Fields + SocketBufferProtocol, 4,
                 Mem.decode(&Bytes[EtherTypeOffset], 2));
  }
  return Context->Address;
}

/// The kernel turns 32-bit loads of these fields into loads of whole pointers.
Machine::Register Machine::loadPacketPointer(uint64_t Address, unsigned Size) {
  if (!Context || Size != 4)
    return std::nullopt;
  const ContextLayout &Layout = layoutOf(KindOfContext);
  uint64_t Offset = Address - Context->Address;
  if (Offset == Layout.Data || Offset == Layout.DataMeta)
    return Packet->Address;
  if (Offset == Layout.DataEnd)
    return Packet->end();
  return std::nullopt;
}

bool Machine::isInPacket(uint64_t Offset, uint64_t Size) const {
  return Offset + Size <= Packet->Bytes.size();
}

void Machine::executePacketLoad(const Instruction &I) {
  if (!Context || get(6) != Context->Address)
    return fault("packet load without the context in r6");
  uint32_t Offset = I.Imm + (I.getMode() == Mode::Ind ? get(I.Src) : 0);
  uint64_t Value = 0;
  if (isInPacket(Offset, I.getAccessSize()))
    for (unsigned Byte = 0; Byte != I.getAccessSize(); ++Byte)
      Value = Value << 8 | Packet->Bytes[Offset + Byte];
  else
    Top.Returned = true;
  std::fill_n(Top.Regs.begin(), 6, std::nullopt);
  set(0, Value);
}

uint64_t Machine::copyBytes(uint64_t To, uint64_t From, uint32_t Size) {
  const uint8_t *Source = bytesAt(From, Size, Read);
  uint8_t *Destination = bytesAt(To, Size, Write);
  if (Source && Destination)
    std::memmove(Destination, Source, Size);
  return 0;
}

uint64_t Machine::callMapHelper(uint64_t Number) {
  auto Definition = Loaded.Maps.find(get(1));
  if (Definition == Loaded.Maps.end()) {
    fault("r1 is not a map");
    return 0;
  }
  Map &M = Definition->second;
  const uint8_t *KeyBytes = bytesAt(get(2), M.KeySize, Read);
  if (!KeyBytes)
    return 0;
  std::vector<uint8_t> Key(KeyBytes, KeyBytes + M.KeySize);
  auto Insert = [&] {
    if (!M.Values.count(Key))
      M.Values[Key] = &Mem.add("the map value", Region::Data, M.ValueSize);
    return M.Values[Key]->Address;
  };
  bool Present = M.IsArray
                     ? M.KeySize == 4 && Mem.decode(KeyBytes, 4) < M.MaxEntries
                     : M.Values.count(Key);

  if (Number == MapLookupElem)
    return Present ? Insert() : 0;
  if (Number == MapDeleteElem)
    return M.IsArray ? -EINVAL : M.Values.erase(Key) ? 0 : -ENOENT;
  if (!Present && M.IsArray)
    return -E2BIG;
  if (get(4) == (Present ? OnlyIfAbsent : OnlyIfPresent))
    return Present ? -EEXIST : -ENOENT;
  if (!Present && M.Values.size() >= M.MaxEntries)
    return -E2BIG;
  return copyBytes(Insert(), get(3), M.ValueSize);
}

uint64_t Machine::loop() {
  uint32_t Count = get(1), Done = 0;
  uint64_t Callback = get(2);
  Registers Regs;
  Regs[2] = get(3);
  if (get(4))
    return -EINVAL;
  while (Done != Count && Fault.empty()) {
    Regs[1] = Done++;
    Register Stop = invoke(Callback, Regs);
    if (!Stop)
      fault("the callback left no value in r0");
    else if (uint32_t(*Stop))
      break;
  }
  return Done;
}

/// The packet moves, so a pointer from before the call goes stale as it should.
uint64_t Machine::adjustHead(int32_t Delta) {
  std::vector<uint8_t> &Bytes = Packet->Bytes;
  if (Delta < -XDPHeadroom ||
      int64_t(Bytes.size()) - Delta < EthernetHeaderSize)
    return -EINVAL;
  if (Delta < 0)
    Bytes.insert(Bytes.begin(), -Delta, 0);
  else
    Bytes.erase(Bytes.begin(), Bytes.begin() + Delta);
  Packet = &Mem.add("the packet", Region::Data, 0);
  Packet->Bytes.swap(Bytes);
  return 0;
}

uint64_t Machine::callHelper(uint64_t Number) {
  switch (Number) {
  case MapLookupElem:
  case MapUpdateElem:
  case MapDeleteElem:
    return callMapHelper(Number);
  case KtimeGetNs:
    return Executed;
  case TracePrintk:
    bytesAt(get(1), uint32_t(get(2)), Read);
    return 0;
  case GetPrandomU32:
    return RandomState = RandomState * 1664525 + 1013904223;
  case GetSmpProcessorId:
    return 0;
  case ProbeReadKernel:
    return copyBytes(get(1), get(3), get(2));
  case Loop:
    return loop();
  case XdpAdjustHead:
  case SkbLoadBytes:
  case SkbStoreBytes:
  case XdpLoadBytes:
  case XdpStoreBytes:
    break;
  default:
    fault("helper " + Twine(Number) + " is not implemented");
    return 0;
  }

  if (!Context || get(1) != Context->Address) {
    fault("r1 is not the context");
    return 0;
  }
  if (Number == XdpAdjustHead)
    return adjustHead(get(2));
  uint32_t Offset = get(2), Size = get(4);
  if (!isInPacket(Offset, Size))
    return KindOfContext == ContextKind::XDP ? -EINVAL : -EFAULT;
  if (Number == SkbLoadBytes || Number == XdpLoadBytes)
    return copyBytes(get(3), Packet->Address + Offset, Size);
  return copyBytes(Packet->Address + Offset, get(3), Size);
}
