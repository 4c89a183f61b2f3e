//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Listings use the kernel's short names, and sentences plain words.
//
//===----------------------------------------------------------------------===//

#include "Verifier/Describe.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;

std::string model::describeRange(const Number &N) {
  if (N.isConstant())
    return itostr(N.getConstant());
  if (N.Wide.SMin == INT64_MIN || N.Wide.SMax == INT64_MAX)
    return "any number";
  return formatv("{0} to {1}", N.Wide.SMin, N.Wide.SMax);
}

static StringRef getTypeName(const Program &Code, const Value &V) {
  const Types *Table =
      V.has(Value::Allocated) ? Code.OwnTypes : Code.KernelTypes;
  return Table ? (*Table)[V.Target].Name : "";
}

/// The words for a sentence, and for a listing.
static std::pair<std::string, std::string> getNames(const Program &Code,
                                                    const Value &V) {
  auto OfMap = [&](const char *Long, const char *Short) {
    const std::string &Name = Code.Maps[V.Target].Name;
    return std::pair(Long + (" '" + Name + "'"), Short + ("(" + Name + ")"));
  };
  switch (V.Kind) {
  case ValueKind::Unset:
    return {"not set", "unset"};
  case ValueKind::Scalar:
    return {V.isZero() ? "null" : "a number", ""};
  case ValueKind::Context:
    return {"the context", "ctx"};
  case ValueKind::Map:
    return OfMap("the map", "map");
  case ValueKind::MapKey:
    return OfMap("a pointer to a key of", "map_key");
  case ValueKind::MapValue:
    return OfMap(Code.Maps[V.Target].IsDataSection ? "a pointer into"
                                                   : "a pointer to a value of",
                 "map_value");
  case ValueKind::Stack:
    return {"a pointer to the stack", "fp" + utostr(V.Target)};
  case ValueKind::Packet:
    return {"a pointer into the packet", "pkt"};
  case ValueKind::PacketMeta:
    return {"a pointer to the packet's metadata", "pkt_meta"};
  case ValueKind::PacketEnd:
    return {"the end of the packet", "pkt_end"};
  case ValueKind::FlowKeys:
    return {"a pointer to flow keys", "flow_keys"};
  case ValueKind::Socket:
    return {"a socket", "sock"};
  case ValueKind::Object: {
    std::string Name = getTypeName(Code, V).str();
    return {Name.empty() ? "a pointer to an object of the kernel's"
                         : "a pointer to a '" + Name + "'",
            "ptr(" + Name + ")"};
  }
  case ValueKind::Memory:
    return {V.has(Value::RingbufRecord) ? "a record of a ring buffer"
                                        : "a pointer to memory",
            "mem"};
  case ValueKind::Buffer:
    return {"a pointer to a buffer", "buf"};
  case ValueKind::Function:
    return {"the address of a function", "func"};
  case ValueKind::Arena:
    return {"a pointer into the arena", "arena"};
  case ValueKind::JumpTable:
    return {"a pointer to a jump table", "jump_table"};
  case ValueKind::JumpTarget:
    return {"the address of an instruction", "insn"};
  case ValueKind::Dynptr:
    return {"a dynptr", "dynptr"};
  case ValueKind::Iterator:
    return {"an iterator", "iter"};
  case ValueKind::IrqFlags:
    return {"saved interrupt flags", "irq_flag"};
  }
  llvm_unreachable("no such kind");
}

std::string model::describeKind(const Program &Code, const Value &V) {
  return getNames(Code, V).first;
}

static std::string abbreviate(const Number &N) {
  if (N.isConstant())
    return itostr(N.getConstant());
  if (N.isUnbounded())
    return "?";
  std::string Text = formatv("[{0},{1}]", N.Wide.SMin, N.Wide.SMax);
  if (!N.Known.contains(Bits::between(N.Wide.UMin, N.Wide.UMax)))
    Text += formatv("({0:x};{1:x})", N.Known.Ones, N.Known.Mask);
  return Text;
}

static std::string abbreviate(const Program &Code, const Value &V) {
  std::string Text = getNames(Code, V).second;
  if (V.is(ValueKind::Unset))
    return Text;
  if (V.has(Value::MaybeNull))
    Text += "_or_null";
  if (V.isScalar() || !V.Range.isZero())
    Text += (V.isScalar() ? "" : "+") + abbreviate(V.Range);
  if (V.Id)
    Text += "#" + utostr(V.Id);
  if (V.Offset)
    Text += (V.Offset > 0 ? "+" : "") + itostr(V.Offset);
  if (V.Extent)
    Text += ",size=" + itostr(V.Extent);
  if (V.Reference)
    Text += ",ref=" + utostr(V.Reference);
  return Text;
}

static std::string abbreviate(const Program &Code, const StackSlot &S) {
  if (S.isReserved() || S.getSpillSize() == SlotSize)
    return abbreviate(Code, S.Held);
  std::string Text;
  for (StackByte Byte : S.Bytes)
    Text += "?m0s"[unsigned(Byte)];
  return S.isSpill() ? Text + ":" + abbreviate(Code, S.Held) : Text;
}

std::string model::describeChanges(const Program &Code, const State &Before,
                                   const State &After) {
  const Frame None, &New = After.top();
  const Frame &Old =
      Before.Frames.size() == After.Frames.size() ? Before.top() : None;
  SmallVector<std::string> Changes;
  auto Compare = [&](const Twine &Place, const auto &Was, const auto &Is) {
    if (std::string Text = abbreviate(Code, Is);
        Text != abbreviate(Code, Was) && Text != "unset")
      Changes.push_back((Place + "=" + Text).str());
  };
  for (unsigned R = 0; R < FramePointer; ++R)
    Compare("r" + Twine(R), Old.Registers[R], New.Registers[R]);
  for (auto [Index, S] : enumerate(New.Stack))
    Compare("fp-" + Twine(SlotSize * (Index + 1)),
            Index < Old.Stack.size() ? Old.Stack[Index] : StackSlot(), S);
  return join(Changes, " ");
}
