//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Typedefs, qualifiers and flavours never count in a comparison.
//
//===----------------------------------------------------------------------===//

#include "Loader/TypeComparison.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace llvm::BTF;
using namespace llvm::bpf;
using namespace llvm::bpf::loader;
using model::dropFlavour;
using Member = model::Types::Member;

static bool haveSameName(StringRef A, StringRef B) {
  return dropFlavour(A) == dropFlavour(B);
}

bool loader::haveSameKind(const model::Types::Type &A,
                          const model::Types::Type &B) {
  return A.Kind == B.Kind || (A.isEnum() && B.isEnum());
}

bool TypeComparison::areCompatibleFields(uint32_t OwnId,
                                         uint32_t KernelId) const {
  const Type &A = Own.stripped(OwnId), &B = Kernel.stripped(KernelId);
  if (A.isRecord() && B.isRecord())
    return true;
  if (!haveSameKind(A, B))
    return false;
  if (A.isArray())
    return areCompatibleFields(A.Referent, B.Referent);
  if (A.isEnum() || A.Kind == BTF_KIND_FWD)
    return A.Name.empty() || B.Name.empty() || haveSameName(A.Name, B.Name);
  return A.isPointer() || A.Kind == BTF_KIND_INT || A.Kind == BTF_KIND_FLOAT;
}

bool TypeComparison::areCompatible(uint32_t OwnId, uint32_t KernelId) {
  const Type &A = Own.stripped(OwnId), &B = Kernel.stripped(KernelId);
  if (--StepsLeft < 0 || !haveSameKind(A, B))
    return false;
  if (A.Kind == BTF_KIND_FUNC_PROTO &&
      !equal(A.Members, B.Members, [&](const Member &X, const Member &Y) {
        return areCompatible(X.Type, Y.Type);
      }))
    return false;
  return (!A.Referent && !B.Referent) || areCompatible(A.Referent, B.Referent);
}

static bool isRecordOrForward(const model::Types::Type &T) {
  return T.isRecord() || T.Kind == BTF_KIND_FWD;
}

static bool isUnion(const model::Types::Type &T) {
  return T.Kind == BTF_KIND_UNION || T.IsUnion;
}

bool TypeComparison::matchRecords(const Type &A, const Type &B,
                                  bool BehindPointer) {
  if (!isRecordOrForward(B) || isUnion(A) != isUnion(B))
    return false;
  if (BehindPointer)
    return true;
  return A.Kind == B.Kind && A.Members.size() <= B.Members.size() &&
         all_of(A.Members, [&](const Member &X) {
           return any_of(B.Members, [&](const Member &Y) {
             return haveSameName(X.Name, Y.Name) && match(X.Type, Y.Type);
           });
         });
}

bool TypeComparison::match(uint32_t OwnId, uint32_t KernelId,
                           bool BehindPointer) {
  const Type &A = Own.stripped(OwnId), &B = Kernel.stripped(KernelId);
  if (--StepsLeft < 0 || !haveSameName(A.Name, B.Name))
    return false;
  if (isRecordOrForward(A))
    return matchRecords(A, B, BehindPointer);
  if (!haveSameKind(A, B))
    return false;
  switch (A.Kind) {
  case BTF_KIND_UNKN:
    return true;
  case BTF_KIND_INT:
  case BTF_KIND_FLOAT:
    return A.Size == B.Size && A.IsSigned == B.IsSigned;
  case BTF_KIND_ENUM:
  case BTF_KIND_ENUM64:
    return A.Size == B.Size && all_of(A.Members, [&](const Member &X) {
             return any_of(B.Members, [&](const Member &Y) {
               return haveSameName(X.Name, Y.Name);
             });
           });
  case BTF_KIND_PTR:
    return match(A.Referent, B.Referent, /*BehindPointer=*/true);
  case BTF_KIND_ARRAY:
    return A.Count == B.Count && match(A.Referent, B.Referent, BehindPointer);
  case BTF_KIND_FUNC_PROTO:
    return match(A.Referent, B.Referent, BehindPointer) &&
           equal(A.Members, B.Members, [&](const Member &X, const Member &Y) {
             return match(X.Type, Y.Type, BehindPointer);
           });
  default:
    return false;
  }
}
