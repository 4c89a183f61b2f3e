//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The calls that Clang emits instead of a getelementptr for one step into a
// relocatable type: llvm.preserve.{struct,union,array}.access.index.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_CORE_ACCESSCALL_H
#define LLVM_LIB_TARGET_BPF_CORE_ACCESSCALL_H

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IntrinsicInst.h"

namespace llvm::bpf {

/// The type that a CO-RE intrinsic is about, or null if it has lost it.
inline DIType *getPreservedType(const CallInst &Call) {
  return dyn_cast_or_null<DIType>(
      Call.getMetadata(LLVMContext::MD_preserve_access_index));
}

class AccessCall : public IntrinsicInst {
public:
  static bool classof(const IntrinsicInst *I) {
    Intrinsic::ID ID = I->getIntrinsicID();
    return ID == Intrinsic::preserve_struct_access_index ||
           ID == Intrinsic::preserve_union_access_index ||
           ID == Intrinsic::preserve_array_access_index;
  }
  static bool classof(const Value *V) {
    return isa<IntrinsicInst>(V) && classof(cast<IntrinsicInst>(V));
  }

  Value *getBase() const { return getArgOperand(0); }

  bool isSubscript() const {
    return getIntrinsicID() == Intrinsic::preserve_array_access_index;
  }
  /// Whether this is p[i], as opposed to a subscript of an array.
  bool isPointerSubscript() const { return isSubscript() && !getConstant(1); }

  /// The subscript, or the member's position in the debug information.
  int64_t getIndex() const { return getConstant(arg_size() - 1); }

  /// The IR type of the struct whose member this is. Null for other steps.
  StructType *getStructType() const;
  /// Where in the struct or union the IR keeps the member, in bytes.
  uint64_t getStorageOffset() const;

  /// Whether the indices fit the IR type. LLVM's verifier does not check that.
  bool isWellFormed() const;

  /// Replaces the call by the address that has no relocation, and erases it.
  void replaceWithPlainAddress();

private:
  int64_t getConstant(unsigned Operand) const {
    return cast<ConstantInt>(getArgOperand(Operand))->getSExtValue();
  }
  bool isUnionMember() const {
    return getIntrinsicID() == Intrinsic::preserve_union_access_index;
  }
  SmallVector<Value *> getPlainIndices() const;
};

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_CORE_ACCESSCALL_H
