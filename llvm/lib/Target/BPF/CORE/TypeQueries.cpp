//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each query has the type as metadata and the question as its last argument.
//
//===----------------------------------------------------------------------===//

#include "CORE/TypeQueries.h"
#include "CORE/AccessCall.h"
#include "CORE/DebugTypes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicsBPF.h"

using namespace llvm;
using namespace llvm::bpf;

static Expected<BTF::PatchableRelocKind> getKind(const IntrinsicInst &Call) {
  auto Choose = [&](ArrayRef<BTF::PatchableRelocKind> Kinds)
      -> Expected<BTF::PatchableRelocKind> {
    auto *Flag = dyn_cast<ConstantInt>(Call.getArgOperand(Call.arg_size() - 1));
    if (Flag && Flag->getZExtValue() < Kinds.size())
      return Kinds[Flag->getZExtValue()];
    return createStringError(
        "the kind of this CO-RE query must be a constant from 0 to " +
        Twine(Kinds.size() - 1));
  };
  switch (Call.getIntrinsicID()) {
  case Intrinsic::bpf_btf_type_id:
    return Choose({BTF::BTF_TYPE_ID_LOCAL, BTF::BTF_TYPE_ID_REMOTE});
  case Intrinsic::bpf_preserve_type_info:
    return Choose({BTF::TYPE_EXISTENCE, BTF::TYPE_SIZE, BTF::TYPE_MATCH});
  case Intrinsic::bpf_preserve_enum_value:
    return Choose({BTF::ENUM_VALUE_EXISTENCE, BTF::ENUM_VALUE});
  default:
    llvm_unreachable("not a type query");
  }
}

/// \p Description points to the string "NAME:VALUE".
static Expected<bpf::Relocation>
relocateEnumerator(BTF::PatchableRelocKind Kind, DIType *Root,
                   const Value *Description) {
  auto *Enum =
      dyn_cast_or_null<DICompositeType>(stripQualifiersAndTypedefs(Root));
  StringRef Text;
  int64_t Number;
  if (!Enum || !getConstantStringInfo(Description, Text) ||
      Text.rsplit(':').second.getAsInteger(10, Number))
    return createStringError(
        "this CO-RE query does not name an enum and an enumerator");

  StringRef Name = Text.rsplit(':').first;
  for (auto [Position, Element] : enumerate(Enum->getElements())) {
    auto *Enumerator = dyn_cast_or_null<DIEnumerator>(Element);
    if (Enumerator && Enumerator->getName() == Name)
      return bpf::Relocation{Kind, Root, utostr(Position),
                             Kind == BTF::ENUM_VALUE ? uint64_t(Number) : 1};
  }
  return createStringError("'" + Name + "' is not an enumerator of '" +
                           Root->getName() + "'");
}

Expected<bpf::Relocation> bpf::relocateTypeQuery(const IntrinsicInst &Call) {
  Expected<BTF::PatchableRelocKind> Kind = getKind(Call);
  if (!Kind)
    return Kind.takeError();
  DIType *Root = stripQualifiers(getPreservedType(Call));
  if (!Root)
    return createStringError("this CO-RE query is about void, or has lost the "
                             "debug information for its type");

  switch (*Kind) {
  case BTF::BTF_TYPE_ID_REMOTE:
    if (Root->getName().empty())
      return createStringError("cannot ask for the kernel's id of a type "
                               "without a name: the loader finds it by name");
    [[fallthrough]];
  case BTF::BTF_TYPE_ID_LOCAL:
    return Relocation{*Kind, Root, "0", 0};
  case BTF::TYPE_EXISTENCE:
  case BTF::TYPE_MATCH:
    return Relocation{*Kind, Root, "0", 1};
  case BTF::TYPE_SIZE:
    return Relocation{*Kind, Root, "0", TypeShape(Root).getSizeInBytes()};
  default:
    return relocateEnumerator(*Kind, Root, Call.getArgOperand(1));
  }
}
