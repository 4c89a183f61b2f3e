//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Questions about the IR that several expansions ask.
//
//===----------------------------------------------------------------------===//

#include "Expand/Queries.h"
#include "Analysis/Helpers.h"
#include "Analysis/PointerKind.h"
#include "Kernel/Prototypes.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LazyValueInfo.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;

uint64_t bpf::countRegisters(Type *Ty, const DataLayout &DL) {
  if (Ty->isVoidTy())
    return 0;
  if (auto *Array = dyn_cast<ArrayType>(Ty))
    return Array->getNumElements() *
           countRegisters(Array->getElementType(), DL);
  if (auto *Vector = dyn_cast<VectorType>(Ty))
    return PowerOf2Ceil(Vector->getElementCount().getKnownMinValue()) *
           countRegisters(Vector->getElementType(), DL);
  if (!Ty->isStructTy())
    return Ty->isSized() ? divideCeil(DL.getTypeSizeInBits(Ty), 64) : 1;
  uint64_t Count = 0;
  for (Type *Member : Ty->subtypes())
    Count += countRegisters(Member, DL);
  return Count;
}

SmallVector<CallBase *> bpf::getDirectCalls(Function &F) {
  SmallVector<CallBase *> Calls;
  for (Use &U : F.uses()) {
    auto *Call = dyn_cast<CallBase>(U.getUser());
    if (Call && Call->isCallee(&U) && Call->getCalledFunction())
      Calls.push_back(Call);
  }
  return Calls;
}

bool bpf::areAllCallsKnown(const Function &F) {
  return F.hasLocalLinkage() &&
         !F.hasAddressTaken(nullptr, /*IgnoreCallbackUses=*/false,
                            /*IgnoreAssumeLikeCalls=*/true,
                            /*IngoreLLVMUsed=*/true);
}

StringRef bpf::getLibraryRoutine(const CallBase &Call) {
  // A declaration in a section is a function of the kernel's, and with
  // -fno-builtin the linker may supply one of the user's.
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->isDeclaration() || Callee->hasSection() ||
      Callee->hasExternalWeakLinkage() || Call.isNoBuiltin())
    return "";
  return Callee->getName();
}

SmallMapVector<Function *, SmallVector<CallInst *>, 4>
bpf::findCallsOfDeclarations(Module &M, function_ref<bool(CallInst &)> Wanted) {
  SmallPtrSet<CallBase *, 8> Found;
  SmallPtrSet<Function *, 8> Callers;
  for (Function &Callee : M)
    if (Callee.isDeclaration())
      for (CallBase *Call : getDirectCalls(Callee))
        if (isa<CallInst>(Call) && Wanted(cast<CallInst>(*Call))) {
          Found.insert(Call);
          Callers.insert(Call->getFunction());
        }
  // The order of a list of uses is an accident; that of the module is not.
  SmallMapVector<Function *, SmallVector<CallInst *>, 4> Calls;
  for (Function &F : M)
    if (Callers.contains(&F))
      Calls[&F] = findInstructions<CallInst>(
          F, [&](CallInst &Call) { return Found.contains(&Call); });
  return Calls;
}

uint64_t bpf::getUpperBound(const Use &U, LazyValueInfo &Ranges) {
  const DataLayout &DL = cast<Instruction>(U.getUser())->getDataLayout();
  KnownBits Known = computeKnownBits(U.get(), DL);
  APInt Bound = APIntOps::umin(
      Ranges.getConstantRangeAtUse(U, /*UndefAllowed=*/true).getUnsignedMax(),
      Known.getMaxValue());
  Bound.clearLowBits(Known.countMinTrailingZeros());
  return Bound.getLimitedValue();
}

Value *bpf::stripOffsets(Value *Pointer) {
  // In unreachable code an address may be computed from itself.
  SmallPtrSet<Value *, 4> Seen;
  while (isa<GEPOperator>(Pointer) && Seen.insert(Pointer).second)
    Pointer = cast<GEPOperator>(Pointer)->getPointerOperand();
  return Pointer;
}

Value *bpf::emitOffsetFromBase(IRBuilderBase &B, Value *Pointer) {
  Value *Base = stripOffsets(Pointer), *Offset = B.getInt64(0);
  while (Pointer != Base) {
    auto *Step = cast<GEPOperator>(Pointer);
    Value *Distance =
        emitGEPOffset(&B, B.GetInsertBlock()->getDataLayout(), Step, true);
    Offset = match(Offset, m_Zero()) ? Distance : B.CreateAdd(Distance, Offset);
    Pointer = Step->getPointerOperand();
  }
  return Offset;
}

SmallVector<Value *> bpf::getChoices(Value *V, bool WithNull) {
  SmallVector<Value *> Choices;
  SmallSetVector<Value *, 8> Seen;
  Seen.insert(V);
  for (unsigned I = 0; I != Seen.size(); ++I) {
    if (auto *Phi = dyn_cast<PHINode>(Seen[I])) {
      Seen.insert_range(Phi->incoming_values());
    } else if (auto *Select = dyn_cast<SelectInst>(Seen[I])) {
      Seen.insert(Select->getTrueValue());
      Seen.insert(Select->getFalseValue());
    } else if (WithNull || !isa<ConstantPointerNull, UndefValue>(Seen[I])) {
      Choices.push_back(Seen[I]);
    }
  }
  return Choices;
}

bool bpf::replacesSomeBytes(const StoreInst &Store) {
  constexpr size_t MostVisited = 64;
  const Value *Stored = Store.getValueOperand();
  if (!Stored->getType()->isIntegerTy() || Stored->getType()->isIntegerTy(8))
    return false;
  // The combiner makes a mask of many things, but not of a plain sum.
  SmallSetVector<const Value *, 16> Parts;
  Parts.insert(Stored);
  for (size_t Next = 0; Next != Parts.size(); ++Next) {
    const auto *I = dyn_cast<Instruction>(Parts[Next]);
    if (!I || I->getParent() != Store.getParent() ||
        !isa<BinaryOperator, CastInst, SelectInst, FreezeInst, IntrinsicInst>(
            I))
      continue;
    if (Next >= MostVisited)
      return true;
    for (const Value *Operand : I->operand_values())
      if (const auto *Load = dyn_cast<LoadInst>(Operand); !Load)
        Parts.insert(Operand);
      else if (!isa<AddOperator, SubOperator>(I) &&
               Load->getPointerOperand()->getPointerOffsetFrom(
                   Store.getPointerOperand(), Store.getDataLayout()) == 0)
        return true;
  }
  return false;
}

bool bpf::mayHoldLock(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    return isa<CallBase>(I) && callsHelper(cast<CallBase>(I), TakeSpinLock);
  });
}

SmallVector<Value *, 2> bpf::getReturnedValues(const CallBase &Call) {
  SmallVector<Value *, 2> Values;
  if (Function *Callee = Call.getCalledFunction())
    for (BasicBlock &Block : *Callee)
      if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator()))
        append_range(Values, Return->operand_values());
  return Values;
}

std::optional<bpf::CallbackSignature>
bpf::getCallbackSignature(const CallBase &Call) {
  auto Signature = getCallbackSignature(getHelper(&Call));
  return Signature && Signature->Context < Call.arg_size() ? Signature
                                                           : std::nullopt;
}

/// Whether the call that has \p U as an argument forgets that address.
static bool isOnlyBorrowed(const Use &U, unsigned Depth);

/// Whether \p I would give the same if \p Object shared its place with another.
static bool comparesWithin(const Instruction &I, const Value &Object) {
  return isa<ICmpInst>(I) &&
         (any_of(I.operands(), IsaPred<ConstantPointerNull>) ||
          all_of(I.operand_values(), [&](const Value *Address) {
            SmallVector<const Value *, 2> Objects;
            getUnderlyingObjects(Address, Objects);
            return all_of(Objects, [&](auto *V) { return V == &Object; });
          }));
}

static bool findAccesses(Value &Object,
                         SmallVectorImpl<Instruction *> &Accesses,
                         unsigned Depth) {
  SmallSetVector<Value *, 8> Addresses;
  Addresses.insert(&Object);
  for (unsigned I = 0; I != Addresses.size(); ++I)
    for (Use &U : Addresses[I]->uses()) {
      auto *User = cast<Instruction>(U.getUser());
      if (isa<GetElementPtrInst, PHINode, SelectInst, FreezeInst>(User))
        Addresses.insert(User);
      else if (isa<LoadInst>(User) ||
               (isa<StoreInst>(User) && U.getOperandNo() == 1) ||
               (isa<CallInst>(User) && isOnlyBorrowed(U, Depth)))
        Accesses.push_back(User);
      else if (!comparesWithin(*User, Object))
        return false;
    }
  return true;
}

static bool isOnlyBorrowed(const Use &U, unsigned Depth) {
  constexpr unsigned MaxDepth = 4;
  const auto &Call = cast<CallInst>(*U.getUser());
  if (!Call.isArgOperand(&U))
    return false;
  if (Call.doesNotCapture(U.getOperandNo()))
    return true;
  Function *Callee = Call.getCalledFunction();
  unsigned Parameter = U.getOperandNo();
  // No helper keeps a pointer to the stack; the verifier relies on that too.
  // But the function that it calls back may.
  if (auto Signature = bpf::getCallbackSignature(Call);
      Signature && Signature->Context == Parameter) {
    Callee = dyn_cast<Function>(Call.getArgOperand(Signature->Callback));
    Parameter = Signature->ContextParameter;
  } else if (std::optional<unsigned> Number = bpf::getHelperNumber(Call)) {
    // What overwrites a dynptr voids its slices.
    const bpf::HelperPrototype *Helper = bpf::getPrototype(*Number);
    return !Helper || Parameter >= std::size(Helper->Arguments) ||
           Helper->Arguments[Parameter].Takes != bpf::HelperArgument::Dynptr;
  }
  SmallVector<Instruction *> Unused;
  return Callee && Callee->hasExactDefinition() && Depth < MaxDepth &&
         Parameter < Callee->arg_size() &&
         !Callee->hasFnAttribute(Attribute::Naked) &&
         findAccesses(*Callee->getArg(Parameter), Unused, Depth + 1);
}

bool bpf::findAccesses(Value &Object,
                       SmallVectorImpl<Instruction *> &Accesses) {
  return ::findAccesses(Object, Accesses, 0);
}

/// Whether \p U may bring the bounds of a number to an access.
static bool mayPassBounds(const Use &U) {
  const User *I = U.getUser();
  if (const auto *Store = dyn_cast<StoreInst>(I))
    return bpf::PointerKinds().getKind(Store->getPointerOperand()) ==
           bpf::PointerKind::Stack;
  if (const auto *Compare = dyn_cast<ICmpInst>(I))
    return !isa<Constant>(Compare->getOperand(1));
  return isa<GetElementPtrInst, IntToPtrInst, ReturnInst>(I) ||
         (isa<CallBase>(I) && !isa<IntrinsicInst>(I));
}

bool bpf::mayNeedBounds(const Value &Number) {
  return any_of(
      findDerived<CastInst, BinaryOperator, PHINode, SelectInst, IntrinsicInst>(
          &Number),
      [](const Value *V) { return any_of(V->uses(), mayPassBounds); });
}

bool bpf::isCarriedFlag(const Value &Flag) {
  return any_of(Flag.users(), IsaPred<PHINode>) &&
         all_of(Flag.users(), [&](const User *U) {
           return isa<PHINode>(U) || cast<Instruction>(U)->getParent() !=
                                         cast<Instruction>(Flag).getParent();
         });
}
