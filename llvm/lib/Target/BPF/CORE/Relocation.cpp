//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The spellings of a relocation global are "llvm.TYPE:KIND:VALUE$ACCESS" and,
// for a type id, "llvm.btf_type_id.NUMBER$KIND". An attribute says which.
//
//===----------------------------------------------------------------------===//

#include "CORE/Relocation.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsBPF.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/ModRef.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::bpf;

static constexpr StringLiteral AccessAttribute = "btf_ama";
static constexpr StringLiteral TypeIdAttribute = "btf_type_id";
/// Named metadata that holds the next free number for a passthrough.
static constexpr StringLiteral PassthroughCounter = "bpf.passthrough.next";

bool bpf::isRelocationGlobal(const Value *V) {
  const auto *GV = dyn_cast_or_null<GlobalVariable>(V);
  return GV && GV->hasAttributes() &&
         (GV->hasAttribute(AccessAttribute) ||
          GV->hasAttribute(TypeIdAttribute));
}

bool bpf::isRelocationLoad(const Value *V) {
  auto *Load = dyn_cast<LoadInst>(V);
  return Load && isRelocationGlobal(Load->getPointerOperand());
}

const GetElementPtrInst *bpf::findRelocatedSum(const Value *V) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(V);
      Call && Call->getIntrinsicID() == Intrinsic::bpf_passthrough)
    return findRelocatedSum(Call->getArgOperand(1));
  const auto *Sum = dyn_cast<GetElementPtrInst>(V);
  return Sum && Sum->getNumIndices() == 1 &&
                 Sum->getSourceElementType()->isIntegerTy(8) &&
                 isRelocationLoad(Sum->getOperand(1))
             ? Sum
             : nullptr;
}

bool bpf::isMadeFromRelocation(const Value *V, unsigned Depth) {
  constexpr unsigned Deepest = 4;
  if (isRelocationLoad(V) || isRelocatedAddress(V))
    return true;
  return isa<GetElementPtrInst, CastInst, CmpInst, BinaryOperator, FreezeInst>(
             V) &&
         Depth != Deepest &&
         !all_of(cast<User>(V)->operand_values(), IsaPred<Constant>) &&
         all_of(cast<User>(V)->operand_values(), [&](const Value *Operand) {
           return isa<Constant>(Operand) ||
                  isMadeFromRelocation(Operand, Depth + 1);
         });
}

bool bpf::hasRelocations(const Module &M) {
  return any_of(make_pointer_range(M.globals()), isRelocationGlobal);
}

static bool parseKind(StringRef Text, Relocation &R) {
  unsigned Kind;
  if (Text.getAsInteger(10, Kind) || Kind >= BTF::MAX_FIELD_RELOC_KIND)
    return false;
  R.Kind = static_cast<BTF::PatchableRelocKind>(Kind);
  return true;
}

static bool parseValue(StringRef Text, Relocation &R) {
  bool IsNegative = Text.consume_front("-");
  if (Text.getAsInteger(10, R.Value))
    return false;
  if (IsNegative)
    R.Value = -R.Value;
  return true;
}

static bool isAccessString(StringRef Text) {
  return all_of(split(Text, ':'), [](StringRef Index) {
    return !Index.empty() && all_of(Index, isDigit);
  });
}

std::optional<Relocation> bpf::readRelocation(const GlobalVariable &GV) {
  if (!isRelocationGlobal(&GV))
    return std::nullopt;
  auto *Root = dyn_cast_or_null<DIType>(
      GV.getMetadata(LLVMContext::MD_preserve_access_index));
  if (!Root)
    return std::nullopt;

  // Read from the right, since a type's name may hold any character.
  auto [Head, Tail] = GV.getName().rsplit('$');
  // Linking two modules appends ".1" to a name that both have.
  Tail = Tail.split('.').first;

  Relocation R{BTF::FIELD_BYTE_OFFSET, Root, "0", 0};
  if (GV.hasAttribute(TypeIdAttribute)) {
    if (!parseKind(Tail, R) || !R.isTypeId())
      return std::nullopt;
    return R;
  }
  auto [NameAndKind, Value] = Head.rsplit(':');
  if (!parseKind(NameAndKind.rsplit(':').second, R) || R.isTypeId() ||
      !parseValue(Value, R) || !isAccessString(Tail))
    return std::nullopt;
  R.Access = Tail.str();
  return R;
}

/// \p Number, unless it is zero, tells namesakes apart. It goes with the name
/// of the type, which no reader uses.
static std::string getGlobalName(const bpf::Relocation &R, unsigned Number) {
  if (R.isTypeId())
    return "llvm.btf_type_id." + utostr(Number) + "$" + utostr(R.Kind);
  return "llvm." + R.Root->getName().str() +
         (Number ? "." + utostr(Number) : "") + ":" + utostr(R.Kind) + ":" +
         (R.isEnumerator() ? itostr(R.Value) : utostr(R.Value)) + "$" +
         R.Access;
}

GlobalVariable *RelocationWriter::getGlobal(const Relocation &R, Type *Ty) {
  auto &Globals = Namesakes[getGlobalName(R, 0)];
  GlobalVariable *&GV = Globals[{R.Root, Ty}];
  if (GV)
    return GV;

  unsigned Number = Globals.size() - 1;
  while (M.getNamedValue(getGlobalName(R, Number)))
    ++Number;
  GV = new GlobalVariable(M, Ty, /*isConstant=*/false,
                          GlobalValue::ExternalLinkage, /*Initializer=*/nullptr,
                          getGlobalName(R, Number));
  GV->addAttribute(R.isTypeId() ? TypeIdAttribute : AccessAttribute);
  GV->setMetadata(LLVMContext::MD_preserve_access_index, R.Root);
  return GV;
}

Value *RelocationWriter::createValue(IRBuilderBase &Builder,
                                     const Relocation &R, Type *Ty) {
  return createPassthrough(Builder, Builder.CreateLoad(Ty, getGlobal(R, Ty)));
}

Value *RelocationWriter::createAddress(IRBuilderBase &Builder, Value *Base,
                                       const Relocation &Offset) {
  Type *Ty = Builder.getInt64Ty();
  Value *Bytes = Builder.CreateLoad(Ty, getGlobal(Offset, Ty));
  return createPassthrough(Builder, Builder.CreatePtrAdd(Base, Bytes));
}

BasicBlock *bpf::createLayoutRefusal(Instruction &For) {
  // No helper has this number. docs/co-re.md explains it to users.
  constexpr uint64_t WrongLayoutHelper = 0xb17f1d;
  IRBuilder<> Builder(
      BasicBlock::Create(For.getContext(), "wrong.window", For.getFunction()));
  Builder.SetCurrentDebugLocation(For.getDebugLoc());
  CallInst *Call = Builder.CreateCall(
      FunctionType::get(Builder.getVoidTy(), /*isVarArg=*/false),
      Builder.CreateIntToPtr(Builder.getInt64(WrongLayoutHelper),
                             Builder.getPtrTy()));
  Call->setDoesNotReturn();
  Call->setDoesNotThrow();
  Call->setMemoryEffects(MemoryEffects::inaccessibleMemOnly());
  return Builder.CreateUnreachable()->getParent();
}

/// A load of the one relocation that \p Phi merges with itself, if that is all.
static LoadInst *findOnlyRelocation(PHINode &Phi) {
  constexpr size_t MostVisited = 32;
  LoadInst *Found = nullptr;
  SmallSetVector<Value *, 4> Merged;
  Merged.insert(&Phi);
  for (size_t Next = 0; Next != Merged.size(); ++Next) {
    Value *V = Merged[Next];
    if (isa<PHINode>(V) && Next < MostVisited)
      Merged.insert_range(cast<PHINode>(V)->operand_values());
    else if (isRelocationLoad(V) &&
             (!Found ||
              Found->getOperand(0) == cast<LoadInst>(V)->getOperand(0)))
      Found = cast<LoadInst>(V);
    else
      return nullptr;
  }
  return Found;
}

Value *bpf::reloadOffset(IRBuilderBase &B, const GetElementPtrInst &Sum) {
  return B.Insert(cast<LoadInst>(Sum.getOperand(1))->clone());
}

bool bpf::reloadRelocations(Function &F) {
  SmallVector<WeakVH> Replaced;
  for (BasicBlock &BB : F)
    for (PHINode &Phi : BB.phis())
      if (LoadInst *Load = findOnlyRelocation(Phi)) {
        for (Use &U : make_early_inc_range(Phi.uses()))
          if (auto *I = cast<Instruction>(U.getUser()); !isa<PHINode>(I))
            U.set(IRBuilder<>(I).Insert(Load->clone()));
        Replaced.push_back(&Phi);
      }
  for (Value *Phi : Replaced)
    if (Phi)
      RecursivelyDeleteDeadPHINode(cast<PHINode>(Phi));
  return !Replaced.empty();
}

static SmallVector<CallInst *> findPassthroughs(Module &M) {
  SmallVector<CallInst *> Calls;
  for (Function &F : M)
    if (F.getIntrinsicID() == Intrinsic::bpf_passthrough)
      for (User *U : F.users())
        Calls.push_back(cast<CallInst>(U));
  return Calls;
}

/// The module is searched once; from then on it remembers the answer.
static uint32_t takePassthroughNumber(Module &M) {
  NamedMDNode *Counter = M.getOrInsertNamedMetadata(PassthroughCounter);
  uint32_t Number = 0;
  // Linked modules have a counter each.
  for (const MDNode *Node : Counter->operands())
    for (const MDOperand &Operand : Node->operands())
      if (auto *Next = mdconst::dyn_extract_or_null<ConstantInt>(Operand))
        Number = std::max<uint32_t>(Number, Next->getLimitedValue());
  if (!Number)
    for (CallInst *Call : findPassthroughs(M))
      if (auto *Taken = dyn_cast<ConstantInt>(Call->getArgOperand(0)))
        Number = std::max<uint32_t>(Number, Taken->getZExtValue() + 1);

  LLVMContext &Context = M.getContext();
  Counter->clearOperands();
  Counter->addOperand(
      MDNode::get(Context, ConstantAsMetadata::get(ConstantInt::get(
                               Type::getInt32Ty(Context), Number + 1))));
  return Number;
}

CallInst *bpf::createPassthrough(IRBuilderBase &Builder, Value *V) {
  Module &M = *Builder.GetInsertBlock()->getModule();
  Value *Number = Builder.getInt32(takePassthroughNumber(M));
  return cast<CallInst>(Builder.CreateIntrinsic(
      Intrinsic::bpf_passthrough, {V->getType(), V->getType()}, {Number, V}));
}

bool bpf::removePassthroughs(Module &M) {
  if (NamedMDNode *Counter = M.getNamedMetadata(PassthroughCounter))
    M.eraseNamedMetadata(Counter);
  SmallVector<CallInst *> Calls = findPassthroughs(M);
  for (CallInst *Call : Calls) {
    // Only in unreachable code can a call be its own operand.
    Value *Operand = Call->getArgOperand(1);
    Call->replaceAllUsesWith(Operand == Call ? PoisonValue::get(Call->getType())
                                             : Operand);
    Call->eraseFromParent();
  }
  return !Calls.empty();
}
