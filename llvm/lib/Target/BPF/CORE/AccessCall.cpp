//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What an access call means if nothing is relocated.
//
//===----------------------------------------------------------------------===//

#include "CORE/AccessCall.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace llvm::bpf;

StructType *AccessCall::getStructType() const {
  if (isSubscript() || isUnionMember())
    return nullptr;
  return dyn_cast<StructType>(getParamElementType(0));
}

uint64_t AccessCall::getStorageOffset() const {
  StructType *Struct = getStructType();
  if (!Struct)
    return 0;
  return getDataLayout().getStructLayout(Struct)->getElementOffset(
      getConstant(1));
}

SmallVector<Value *> AccessCall::getPlainIndices() const {
  Value *Zero = Constant::getNullValue(getArgOperand(1)->getType());
  if (!isSubscript())
    return {Zero, getArgOperand(1)};
  SmallVector<Value *> Indices(getConstant(1), Zero);
  Indices.push_back(getArgOperand(2));
  return Indices;
}

bool AccessCall::isWellFormed() const {
  if (getType() != getBase()->getType())
    return false;
  if (isUnionMember())
    return true;
  if (isSubscript() ? !isUInt<8>(getConstant(1)) : !getStructType())
    return false;
  Type *Ty = getParamElementType(0);
  return Ty->isSized() &&
         GetElementPtrInst::getIndexedType(Ty, getPlainIndices());
}

void AccessCall::replaceWithPlainAddress() {
  Value *Address = getBase();
  if (!isUnionMember())
    Address = IRBuilder<>(this).CreateInBoundsGEP(getParamElementType(0),
                                                  Address, getPlainIndices());
  replaceAllUsesWith(Address);
  eraseFromParent();
}
