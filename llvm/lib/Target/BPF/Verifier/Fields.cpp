//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The kernel knows these fields by the names of their types, and by tags.
//
//===----------------------------------------------------------------------===//

#include "Verifier/Fields.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace llvm::bpf::model;

StringRef SpecialField::getName() const {
  switch (Is) {
  case SpinLock:
    return "a spin lock";
  case Timer:
    return "a timer";
  case Work:
    return "a work item";
  case Root:
    return "the root of a list or tree";
  case Node:
    return "a node of a list or tree";
  case Refcount:
    return "a reference count";
  default:
    return "a pointer that the kernel keeps";
  }
}

static std::optional<SpecialField::Kind> classify(const Types &Own,
                                                  const Types::Type &T) {
  if (T.isPointer()) {
    for (auto [Tag, Kind] :
         {std::pair("kptr_untrusted", SpecialField::UntrustedPointer),
          std::pair("kptr", SpecialField::OwnedPointer),
          std::pair("kptr_ref", SpecialField::OwnedPointer),
          std::pair("percpu_kptr", SpecialField::PerCpuPointer),
          std::pair("uptr", SpecialField::UserPointer)})
      if (Own.hasTypeTag(T.Referent, Tag))
        return Kind;
    return std::nullopt;
  }
  return StringSwitch<std::optional<SpecialField::Kind>>(T.Name)
      .Cases({"bpf_spin_lock", "bpf_res_spin_lock"}, SpecialField::SpinLock)
      .Case("bpf_timer", SpecialField::Timer)
      .Cases({"bpf_wq", "bpf_task_work"}, SpecialField::Work)
      .Cases({"bpf_list_head", "bpf_rb_root"}, SpecialField::Root)
      .Cases({"bpf_list_node", "bpf_rb_node"}, SpecialField::Node)
      .Case("bpf_refcount", SpecialField::Refcount)
      .Default(std::nullopt);
}

/// The tag is `contains:STRUCTURE:MEMBER`.
static void findElements(const Types &Own, ArrayRef<StringRef> Tags,
                         SpecialField &Root) {
  for (StringRef Tag : Tags) {
    if (!Tag.consume_front("contains:"))
      continue;
    auto [Structure, Node] = Tag.split(':');
    Root.Type = Own.find(Structure, BTF::BTF_KIND_STRUCT);
    for (const Types::Member &M : Own[Root.Type].Members)
      if (M.Name == Node)
        Root.NodeOffset = M.BitOffset / 8;
  }
}

static void collect(const Types &Own, uint32_t Id, uint32_t Offset,
                    ArrayRef<StringRef> Tags, unsigned Depth,
                    SpecialFields &Found) {
  // The kernel takes far fewer of either.
  constexpr unsigned MostFields = 64, MostDepth = 32;
  if (Found.size() >= MostFields || Depth > MostDepth)
    return;
  const Types::Type &T = Own.stripped(Id);
  if (std::optional<SpecialField::Kind> Kind = classify(Own, T)) {
    Found.push_back({*Kind, Offset, uint32_t(Own.getSize(Id).value_or(0))});
    if (T.isPointer())
      Found.back().Type = Own.strip(T.Referent);
    findElements(Own, Tags, Found.back());
  } else if (T.isArray()) {
    uint32_t Stride = Own.getSize(T.Referent).value_or(0);
    for (uint32_t Index = 0; Index < T.Count; ++Index) {
      size_t Before = Found.size();
      collect(Own, T.Referent, Offset + Index * Stride, Tags, Depth + 1, Found);
      if (Found.size() == Before)
        break;
    }
  } else if (T.Kind == BTF::BTF_KIND_STRUCT) {
    for (auto [Index, M] : enumerate(T.Members))
      collect(Own, M.Type, Offset + M.BitOffset / 8,
              Own.getDeclTags(Own.strip(Id), Index), Depth + 1, Found);
  } else if (T.Kind == BTF::BTF_KIND_DATASEC) {
    for (const Types::Member &M : T.Members)
      collect(Own, Own[M.Type].Referent, M.BitOffset / 8,
              Own.getDeclTags(M.Type), Depth + 1, Found);
  }
}

SpecialFields llvm::bpf::model::findSpecialFields(const Types &Own,
                                                  uint32_t Type) {
  SpecialFields Found;
  collect(Own, Type, 0, {}, 0, Found);
  return Found;
}
