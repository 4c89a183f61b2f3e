//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A walk forwards finds the path to each access call. A walk backwards then
// replaces the calls, so that a step whose only use was the next step is dead
// by its turn, and needs no relocation.
//
//===----------------------------------------------------------------------===//

#include "CORE/LowerIntrinsics.h"
#include "CORE/AccessCall.h"
#include "CORE/BitFields.h"
#include "CORE/FieldPath.h"
#include "CORE/TypeQueries.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsBPF.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::bpf;

static bool isCOREIntrinsic(Intrinsic::ID ID) {
  return is_contained<Intrinsic::ID>(
      {Intrinsic::preserve_struct_access_index,
       Intrinsic::preserve_union_access_index,
       Intrinsic::preserve_array_access_index,
       Intrinsic::bpf_preserve_field_info, Intrinsic::bpf_preserve_type_info,
       Intrinsic::bpf_preserve_enum_value, Intrinsic::bpf_btf_type_id},
      ID);
}

namespace {
class FunctionLowering {
public:
  FunctionLowering(RelocationWriter &Writer, RecordNames &Names)
      : Writer(Writer), Names(Names), BitFields(Writer) {}
  void run(Function &F);

private:
  const FieldPath *findPathTo(Value *Pointer) const;
  Error recordPath(AccessCall &Step);
  Expected<Value *> lower(IntrinsicInst &Call);
  Expected<Value *> lowerAddress(AccessCall &Step, const FieldPath &Path);
  Expected<Value *> lowerFieldInfo(IntrinsicInst &Call);

  RelocationWriter &Writer;
  RecordNames &Names;
  BitFieldLowering BitFields;
  DenseMap<const Value *, FieldPath> Paths;
};
} // namespace

const FieldPath *FunctionLowering::findPathTo(Value *Pointer) const {
  for (auto *GEP = dyn_cast<GetElementPtrInst>(Pointer);
       GEP && GEP->hasAllZeroIndices();
       GEP = dyn_cast<GetElementPtrInst>(Pointer))
    Pointer = GEP->getPointerOperand();
  auto Found = Paths.find(Pointer);
  return Found == Paths.end() ? nullptr : &Found->second;
}

Error FunctionLowering::recordPath(AccessCall &Step) {
  if (!Step.isWellFormed())
    return createStringError(
        "the indices of this relocatable access do not fit its type");
  auto Path = FieldPath::create(Step, findPathTo(Step.getBase()), Names);
  if (!Path)
    return Path.takeError();
  if (!*Path)
    return Error::success();
  if ((*Path)->getBitField())
    BitFields.plan(Step, **Path);
  Paths.try_emplace(&Step, std::move(**Path));
  return Error::success();
}

Expected<Value *> FunctionLowering::lowerAddress(AccessCall &Step,
                                                 const FieldPath &Path) {
  Expected<Relocation> Offset = Path.relocate(BTF::FIELD_BYTE_OFFSET);
  if (!Offset)
    return Offset.takeError();
  IRBuilder<> Builder(&Step);
  Value *Base = Path.getBase();
  if (std::optional<Relocation> Backward = Path.getBackwardOffset())
    Base = Builder.CreatePtrAdd(
        Base, Builder.CreateNeg(Writer.createValue(Builder, *Backward,
                                                   Builder.getInt64Ty())));
  Value *Address = Writer.createAddress(Builder, Base, *Offset);
  if (Path.getBitField())
    if (Error E = BitFields.lower(Step, Path, Address))
      return E;
  return Address;
}

Expected<Value *> FunctionLowering::lowerFieldInfo(IntrinsicInst &Call) {
  uint64_t Kind = cast<ConstantInt>(Call.getArgOperand(1))->getZExtValue();
  if (Kind > BTF::FIELD_RSHIFT_U64)
    return createStringError("there is no kind " + Twine(int64_t(Kind)) +
                             " of field information: the kinds are 0 to 5");
  const FieldPath *Path = findPathTo(Call.getArgOperand(0));
  if (!Path)
    return createStringError(
        "field information needs a member of a struct or union, or an element "
        "of such a member at a constant index within its bounds");
  Expected<Relocation> R =
      Path->relocate(static_cast<BTF::PatchableRelocKind>(Kind));
  if (!R)
    return R.takeError();

  IRBuilder<> Builder(&Call);
  Value *Info = Writer.createValue(Builder, *R, Call.getType());
  std::optional<Relocation> Backward = Path->getBackwardOffset();
  if (Backward && Kind == BTF::FIELD_BYTE_OFFSET)
    return Builder.CreateSub(
        Info, Writer.createValue(Builder, *Backward, Call.getType()));
  return Info;
}

Expected<Value *> FunctionLowering::lower(IntrinsicInst &Call) {
  if (auto *Step = dyn_cast<AccessCall>(&Call)) {
    if (Step->use_empty())
      return PoisonValue::get(Step->getType());
    return lowerAddress(*Step, Paths.at(Step).withLoadersWindow());
  }
  if (Call.getIntrinsicID() == Intrinsic::bpf_preserve_field_info)
    return lowerFieldInfo(Call);
  Expected<Relocation> R = relocateTypeQuery(Call);
  if (!R)
    return R.takeError();
  IRBuilder<> Builder(&Call);
  return Writer.createValue(Builder, *R, Call.getType());
}

/// Also erases what only \p Call needed: the getelementptrs within a chain,
/// which would keep its steps alive, and the string that names an enumerator.
static void replaceCall(IntrinsicInst &Call, Value *Replacement) {
  Value *Pointer = Call.getArgOperand(
      Call.getIntrinsicID() == Intrinsic::bpf_preserve_enum_value ? 1 : 0);
  bool IsAccess = isa<AccessCall>(Call);
  Call.replaceAllUsesWith(Replacement);
  Call.eraseFromParent();

  while (isa<GetElementPtrInst>(Pointer) && Pointer->use_empty()) {
    auto *GEP = cast<GetElementPtrInst>(Pointer);
    Pointer = GEP->getPointerOperand();
    salvageDebugInfo(*GEP);
    GEP->eraseFromParent();
  }
  auto *String = dyn_cast<GlobalVariable>(Pointer);
  if (!IsAccess && String && String->hasPrivateLinkage() && String->use_empty())
    String->eraseFromParent();
}

void FunctionLowering::run(Function &F) {
  // Then every call is visited, and after the calls that it uses.
  EliminateUnreachableBlocks(F);

  SmallVector<IntrinsicInst *> Calls;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
      if (auto *Call = dyn_cast<IntrinsicInst>(&I))
        if (isCOREIntrinsic(Call->getIntrinsicID()))
          Calls.push_back(Call);

  // The calls to replace by zero, and why.
  DenseMap<IntrinsicInst *, std::string> Errors;
  for (IntrinsicInst *Call : Calls)
    if (auto *Step = dyn_cast<AccessCall>(Call))
      if (Error E = recordPath(*Step))
        Errors[Call] = toString(std::move(E));

  SmallVector<std::pair<DebugLoc, std::string>> Messages;
  for (IntrinsicInst *Call : reverse(Calls)) {
    auto Failed = Errors.find(Call);
    auto *Step = dyn_cast<AccessCall>(Call);
    if (Step && Failed == Errors.end() && !Paths.contains(Step)) {
      Step->replaceWithPlainAddress();
      continue;
    }
    Expected<Value *> Result = Failed == Errors.end()
                                   ? lower(*Call)
                                   : createStringError(Twine(Failed->second));
    if (Result) {
      replaceCall(*Call, *Result);
      continue;
    }
    Messages.emplace_back(Call->getDebugLoc(), toString(Result.takeError()));
    replaceCall(*Call, Constant::getNullValue(Call->getType()));
  }
  for (const auto &[Location, Message] : reverse(Messages))
    reportError(F, Location, Message);
}

PreservedAnalyses LowerCOREPass::run(Module &M, ModuleAnalysisManager &) {
  SmallPtrSet<Function *, 16> Callers;
  for (Function &F : M)
    if (isCOREIntrinsic(F.getIntrinsicID()))
      for (User *U : F.users())
        Callers.insert(cast<Instruction>(U)->getFunction());
  if (Callers.empty())
    return PreservedAnalyses::all();

  RelocationWriter Writer(M);
  RecordNames Names(M);
  for (Function &F : M)
    if (Callers.contains(&F))
      FunctionLowering(Writer, Names).run(F);
  if (!KeepPassthroughs)
    removePassthroughs(M);
  return PreservedAnalyses::none();
}
