//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Prunes and numbers the type graph.
//
//===----------------------------------------------------------------------===//

#include "BTF/TypeTable.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::BTF;

TypeTable::Reach TypeTable::getReachOfTarget(const BTFType &Node, Reach How) {
  if (Node.isAlias())
    return How;
  if (Node.Kind == BTF_KIND_ARRAY)
    return How == Reach::InMapDefinition || How == Reach::InMapValues
               ? How
               : Reach::Directly;
  if (Node.Kind != BTF_KIND_PTR)
    return Reach::Directly;

  // The kernel needs the full type of a tagged pointer, such as a __kptr.
  bool IsTagged = Node.Target && Node.Target->Kind == BTF_KIND_TYPE_TAG;
  switch (How) {
  case Reach::InMember:
    return IsTagged ? How : Reach::BehindMemberPointer;
  case Reach::InMapDefinition:
    return Reach::Directly;
  case Reach::InMapValues:
    return Reach::InMapDefinition;
  default:
    return How;
  }
}

TypeTable::Reach TypeTable::getReachOfEntry(const BTFType &Node,
                                            const BTFEntry &Entry, Reach How) {
  if (!Node.isRecord())
    return Reach::Directly;
  if (How != Reach::InMapDefinition)
    return Reach::InMember;
  // The values of a map of maps are definitions themselves.
  return Entry.Name == "values" ? Reach::InMapValues : How;
}

/// Returns the types that a value of type \p Node is made of.
static SmallVector<BTFType *> getParts(const BTFType &Node) {
  SmallVector<BTFType *> Parts;
  if (Node.isRecord())
    for (const BTFEntry &Member : Node.Entries)
      Parts.push_back(Member.Type);
  else if (Node.isAlias() || Node.Kind == BTF_KIND_ARRAY ||
           Node.Kind == BTF_KIND_VAR)
    Parts.push_back(Node.Target);
  return Parts;
}

/// Returns how deeply types without ids nest in \p Node.
static unsigned getDepth(BTFType *Node) {
  if (!Node || Node->Id || Node->Pending)
    return 0;
  if (!Node->Depth) {
    Node->Depth = 1;
    for (BTFType *Part : getParts(*Node))
      Node->Depth = std::max(Node->Depth, getDepth(Part) + 1);
  }
  return Node->Depth;
}

void TypeTable::number(BTFType &Node) {
  if (Node.Id)
    return;
  // The kernel resolves types in the order of their ids, with a stack of 32. In
  // a deep type the parts must therefore come before the whole.
  constexpr unsigned SafeDepth = 24;
  if (getDepth(&Node) > SafeDepth)
    for (BTFType *Part : getParts(Node))
      if (unsigned Depth = getDepth(Part); Depth && Depth < Node.Depth)
        number(*Part);

  Numbered.push_back(&Node);
  Node.Id = Numbered.size();
  for (BTFType *Tag : Node.DeclTags)
    number(*Tag);
}

// Ids follow the order of the source, depth first, because tools that print BTF
// as C print in the order of ids.
void TypeTable::walk(BTFType *Root, Reach RootReach) {
  SmallVector<std::pair<BTFType *, Reach>, 32> Stack{{Root, RootReach}};
  SmallVector<BTFType *, 32> Reached;
  while (!Stack.empty()) {
    auto [Node, How] = Stack.pop_back_val();
    uint8_t Visit = 1 << unsigned(How);
    if (!Node || Node->Visits & Visit)
      continue;
    Node->Visits |= Visit;

    if (How == Reach::BehindMemberPointer &&
        TypeTranslator::isNamedRecord(Node->Pending) &&
        !Node->Pending->isForwardDecl()) {
      Pruned.push_back(Node);
      continue;
    }
    if (Node->Pending)
      Translator.define(*Node);
    Reached.push_back(Node);

    for (const BTFEntry &Entry : reverse(Node->Entries))
      if (Entry.Type)
        Stack.push_back({Entry.Type, getReachOfEntry(*Node, Entry, How)});
    Stack.push_back({Node->Index, Reach::Directly});
    Stack.push_back({Node->Target, getReachOfTarget(*Node, How)});
  }
  for (BTFType *Node : Reached)
    number(*Node);
}

uint32_t TypeTable::add(BTFType *Root) {
  walk(Root, Reach::Directly);
  return Root ? Root->Id : 0;
}

void TypeTable::addMapDefinition(BTFType *Root) {
  walk(Root, Reach::InMapDefinition);
}

ArrayRef<BTFType *> TypeTable::finish() {
  for (BTFType *Node : Pruned) {
    if (!Node->Pending)
      continue;
    Translator.declare(*Node);
    number(*Node);
  }
  return Numbered;
}

static const BTFEntry *findEntry(const BTFType &Node, unsigned SourceIndex) {
  if (SourceIndex < Node.Entries.size() &&
      Node.Entries[SourceIndex].SourceIndex == SourceIndex)
    return &Node.Entries[SourceIndex];
  const BTFEntry *Found = find_if(Node.Entries, [&](const BTFEntry &Entry) {
    return Entry.SourceIndex == SourceIndex;
  });
  return Found == Node.Entries.end() ? nullptr : Found;
}

std::optional<std::string>
bpf::renumberAccess(const BTFType *Root, StringRef Access, bool IsEnumerator) {
  SmallVector<std::string, 8> Steps;
  const BTFType *Node = Root;
  for (StringRef Step : split(Access, ':')) {
    // A field's first step subscripts the pointer to the root.
    if (Steps.empty() && !IsEnumerator) {
      Steps.emplace_back(Step);
      continue;
    }
    while (Node && Node->isAlias())
      Node = Node->Target;
    if (Node && Node->Kind == BTF_KIND_ARRAY) {
      Steps.emplace_back(Step);
      Node = Node->Target;
      continue;
    }
    unsigned Index;
    const BTFEntry *Entry =
        Node && to_integer(Step, Index, 10) ? findEntry(*Node, Index) : nullptr;
    if (!Entry)
      return std::nullopt;
    Steps.push_back(utostr(Entry - Node->Entries.begin()));
    Node = Entry->Type;
  }
  return join(Steps, ":");
}
