//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The phis, selects and GEPs that an address is made by, and a way to compute
// beside them something about the address, such as its offset.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_REPAIR_ADDRESSWEB_H
#define LLVM_LIB_TARGET_BPF_REPAIR_ADDRESSWEB_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class DataLayout;
class GEPOperator;
class Instruction;
class Type;
class Value;

namespace bpf {

struct AddressWeb {
  /// Follows \p Address back, but no further than to a value for which
  /// \p IsLeaf holds. A web that is too large has no leaves.
  AddressWeb(Value *Address, const DataLayout &DL,
             function_ref<bool(Value *)> IsLeaf);

  /// Builds the number of bytes from the leaf to \p V.
  Value *buildOffset(Value *V);

  /// Builds the value that \p OfLeaf gives for the leaf that \p V comes from.
  Value *buildChoice(Value *V, function_ref<Value *(Value *)> OfLeaf);

  /// Those to which something is added on some way to the address.
  SmallVector<Value *, 4> findMovedLeaves() const;

  SmallSetVector<Value *, 4> Leaves;
  SmallVector<Instruction *, 4> Merges;
  SmallVector<GEPOperator *, 4> Steps;
  bool IsInBounds = true;
  /// The instructions that have been built.
  SmallVector<Value *> Built;

private:
  Value *build(Value *V, Type *Ty, function_ref<Value *(Value *)> OfLeaf,
               DenseMap<Value *, Value *> &Done);

  const DataLayout &DL;
  DenseMap<Value *, Value *> Offsets;
};

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_REPAIR_ADDRESSWEB_H
