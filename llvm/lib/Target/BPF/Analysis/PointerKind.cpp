//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Follows an address back to where it entered the program.
//
//===----------------------------------------------------------------------===//

#include "Analysis/PointerKind.h"
#include "Analysis/Helpers.h"
#include "CORE/DebugTypes.h"
#include "Kernel/Contexts.h"
#include "Kernel/ProgramTypes.h"
#include "Kernel/Prototypes.h"
#include "Kernel/Symbols.h"
#include "Support/Remedies.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsBPF.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::bpf;

/// Limits that keep each query short in a huge function.
static constexpr unsigned MaxValuesVisited = 128;
static constexpr unsigned MaxLoadsFollowed = 6;

PointerKind PointerKindSet::getKind() const {
  if (!Bits)
    return PointerKind::Scalar;
  return has_single_bit(Bits) ? PointerKind(countr_zero(Bits))
                              : PointerKind::Unknown;
}

bool bpf::findPassedValues(const Argument &Arg,
                           SmallVectorImpl<const Value *> &Values) {
  const Function &F = *Arg.getParent();
  if (!F.hasLocalLinkage() || F.use_empty() ||
      F.hasNUsesOrMore(MaxValuesVisited))
    return false;
  for (const Use &U : F.uses()) {
    auto *Call = dyn_cast<CallBase>(U.getUser());
    if (!Call || !Call->isCallee(&U) || Call->getCalledFunction() != &F)
      return false;
  }
  for (const User *Call : F.users())
    Values.push_back(Call->getOperand(Arg.getArgNo()));
  return true;
}

static bool isArenaPointer(const Value *V) {
  return V->getType()->isPointerTy() && V->getType()->getPointerAddressSpace();
}

/// Appends the values whose kind \p V has. Returns false if it is an origin.
static bool findSources(const Value *V,
                        SmallVectorImpl<const Value *> &Sources) {
  if (isArenaPointer(V))
    return false;
  if (auto *Arg = dyn_cast<Argument>(V))
    return !Arg->hasByValAttr() && findPassedValues(*Arg, Sources);
  auto *Op = dyn_cast<Operator>(V);
  if (!Op)
    return false;
  switch (Op->getOpcode()) {
  case Instruction::GetElementPtr:
  case Instruction::BitCast:
  case Instruction::AddrSpaceCast:
  case Instruction::IntToPtr:
  case Instruction::PtrToInt:
  case Instruction::ZExt:
  case Instruction::Freeze:
  case Instruction::Sub:
    Sources.push_back(Op->getOperand(0));
    return true;
  case Instruction::Or:
    // The optimizer writes an addition to an aligned address so.
    if (!V->getType()->isIntegerTy(64))
      return false;
    [[fallthrough]];
  case Instruction::Add:
  case Instruction::PHI:
    append_range(Sources, Op->operand_values());
    return true;
  case Instruction::Select:
    Sources.append({Op->getOperand(1), Op->getOperand(2)});
    return true;
  }
  auto *Call = dyn_cast<IntrinsicInst>(V);
  if (!Call || Call->getIntrinsicID() != Intrinsic::bpf_passthrough)
    return false;
  Sources.push_back(Call->getArgOperand(1));
  return true;
}

bool bpf::findOrigins(const Value *Address,
                      SmallVectorImpl<const Value *> &Origins) {
  SmallVector<const Value *, 8> Worklist{Address};
  SmallPtrSet<const Value *, 16> Visited;
  while (!Worklist.empty()) {
    const Value *V = Worklist.pop_back_val();
    if (!Visited.insert(V).second)
      continue;
    if (Visited.size() > MaxValuesVisited)
      return false;
    if (!findSources(V, Worklist))
      Origins.push_back(V);
  }
  return true;
}

/// The context that a global function's parameter is declared to point to,
/// which makes the verifier take it for that.
static std::optional<ProgramType> getDeclaredContext(const Argument &Arg) {
  const DIType *Ty = getDeclaredPointee(Arg).value_or(nullptr);
  if (!Ty)
    return std::nullopt;
  // To a program of another type, it is plain memory.
  if (const Function &F = *Arg.getParent(); !F.hasSection())
    if (auto Served = getProgramKind(getSectionOfProgram(F));
        Served && Served->Type != ProgramType::Extension &&
        getContextName(Served->Type) != Ty->getName())
      return std::nullopt;
  return findNetworkContextByName(Ty->getName());
}

static PointerKindSet getKindsOfArgument(const Argument &Arg) {
  const Function &F = *Arg.getParent();
  if (Arg.hasByValAttr())
    return {PointerKind::Stack};
  // Some loaders take a static function for a program too.
  if (F.hasLocalLinkage() && (!isProgramSection(F.getSection()) ||
                              any_of(F.users(), IsaPred<Instruction>)))
    return PointerKindSet::all();
  if ((Arg.getArgNo() == 0 && receivesContext(F.getSection())) ||
      getDeclaredContext(Arg))
    return {PointerKind::Context};
  return PointerKindSet::all();
}

static PointerKindSet getKindsOfGlobal(const GlobalVariable &GV) {
  if (isKernelSymbol(GV))
    return {PointerKind::Kernel, PointerKind::Memory};
  if (isMapDefinition(GV))
    return {PointerKind::Kernel};
  return {PointerKind::MapValue};
}

/// What \p Address points into, if that is a context and always the same.
static std::optional<ProgramType> findNetworkContext(const Value *Address) {
  SmallVector<const Value *> Origins;
  SmallVector<std::optional<ProgramType>, 2> Found;
  findOrigins(Address, Origins);
  for (const Value *Origin : Origins)
    if (const auto *Arg = dyn_cast<Argument>(Origin)) {
      std::optional<ProgramType> Declared = getDeclaredContext(*Arg);
      Found.push_back(Declared ? Declared
                               : findNetworkContextBySection(
                                     Arg->getParent()->getSection()));
    }
  return !Found.empty() && all_equal(Found) ? Found.front() : std::nullopt;
}

bool bpf::loadsPacketPointer(const LoadInst &Load) {
  APInt Offset(64, 0);
  const Value *Base =
      Load.getPointerOperand()->stripAndAccumulateConstantOffsets(
          Load.getDataLayout(), Offset, /*AllowNonInbounds=*/true);
  std::optional<ProgramType> Context =
      isa<Argument>(Base) ? findNetworkContext(Base) : std::nullopt;
  return Context && hasPacketPointerAt(
                        *Context, Offset.getSExtValue(),
                        Load.getDataLayout().getTypeStoreSize(Load.getType()));
}

static PointerKindSet getKindsOfLoad(const LoadInst &Load,
                                     PointerKindSet From) {
  // The verifier turns the loads of a few 32-bit fields into loads of pointers.
  if (Load.getType()->isIntegerTy(32) && From.contains(PointerKind::Context))
    return From.getKind() == PointerKind::Context
               ? PointerKindSet{PointerKind::Packet}
               : PointerKindSet::all();
  if (!Load.getType()->isPointerTy() && !Load.getType()->isIntegerTy(64))
    return {};
  if (From.getKind() == PointerKind::Context &&
      findNetworkContext(Load.getPointerOperand()))
    return loadsPacketPointer(Load)
               ? PointerKindSet{PointerKind::Packet}
               : PointerKindSet{PointerKind::Socket, PointerKind::Packet};
  // The stack gives back whatever was put there.
  if (From.contains(PointerKind::Stack))
    return PointerKindSet::all();
  return {PointerKind::Kernel, PointerKind::Socket, PointerKind::Packet,
          PointerKind::Memory};
}

static bool callsKernel(const Value *V) {
  const auto *Call = dyn_cast<CallBase>(V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && isKernelSymbol(*Callee);
}

bool bpf::isFromKernel(const Value *Address) {
  SmallVector<const Value *> Origins;
  return Address && findOrigins(Address, Origins) &&
         all_of(Origins, callsKernel);
}

static bool holdsTypedArguments(const Value *V) {
  const auto *Context = dyn_cast<Argument>(V->stripInBoundsConstantOffsets());
  std::optional<ProgramKind> Kind =
      Context && !Context->getArgNo()
          ? getProgramKind(Context->getParent()->getSection().ltrim('?'))
          : std::nullopt;
  return Kind && is_contained({ProgramType::Tracing, ProgramType::Lsm,
                               ProgramType::StructOps},
                              Kind->Type);
}

bool bpf::isKernelObject(const Value *V, unsigned Depth) {
  constexpr size_t MostOrigins = 2;
  SmallVector<const Value *> Origins;
  if (Depth > MaxLoadsFollowed || !findOrigins(V, Origins))
    return false;
  erase_if(Origins, IsaPred<ConstantData>);
  return !Origins.empty() && Origins.size() <= MostOrigins &&
         all_of(Origins, [&](const Value *Origin) {
           if (const auto *Load = dyn_cast<LoadInst>(Origin))
             return holdsTypedArguments(Load->getPointerOperand()) ||
                    isKernelObject(Load->getPointerOperand(), Depth + 1);
           const HelperPrototype *Helper = getPrototype(getHelper(Origin));
           return Helper && Helper->Result.Gives == HelperResult::KernelPointer;
         });
}

PointerKindSet PointerKinds::getKindsOfOrigin(const Value *Origin) {
  if (isArenaPointer(Origin))
    return {PointerKind::Arena};
  if (isa<AllocaInst>(Origin))
    return {PointerKind::Stack};
  if (auto *GV = dyn_cast<GlobalVariable>(Origin))
    return getKindsOfGlobal(*GV);
  if (auto *Arg = dyn_cast<Argument>(Origin))
    return getKindsOfArgument(*Arg);
  if (auto *Load = dyn_cast<LoadInst>(Origin))
    return getKindsOfLoad(*Load, getPossibleKinds(Load->getPointerOperand()));
  if (isa<ConstantData, BinaryOperator, CastInst>(Origin))
    return {};
  if (auto *Call = dyn_cast<CallBase>(Origin)) {
    if (std::optional<ResultKinds> Result = getHelperResult(*Call))
      return Result->Kinds;
    // Of the kernel's functions, only the slices of a dynptr can lead back to
    // the stack, and none leads to the context.
    if (callsKernel(Call))
      return PointerKindSet::all().without({PointerKind::Context});
  }
  return PointerKindSet::all();
}

PointerKindSet PointerKinds::getPossibleKinds(const Value *Address) {
  if (!Address || Depth > MaxLoadsFollowed)
    return PointerKindSet::all();
  if (auto *GEP = dyn_cast<GEPOperator>(Address))
    Address = GEP->getPointerOperand();
  // A query that comes round to itself through a load finds this answer.
  auto [Entry, IsNew] = Cache.try_emplace(Address, PointerKindSet::all());
  if (!IsNew)
    return Entry->second;

  SmallVector<const Value *, 4> Origins;
  if (!findOrigins(Address, Origins))
    return PointerKindSet::all();
  SaveAndRestore Nested(Depth, Depth + 1);
  PointerKindSet Kinds;
  for (const Value *Origin : Origins)
    Kinds |= getKindsOfOrigin(Origin);
  return Cache[Address] = Kinds;
}

/// Whether the addresses are into one object, or into objects that one field of
/// the context leads to.
bool PointerKinds::haveOneSource(const Value *A, const Value *B) {
  A = A->stripInBoundsConstantOffsets();
  B = B->stripInBoundsConstantOffsets();
  const auto *First = dyn_cast<LoadInst>(A), *Second = dyn_cast<LoadInst>(B);
  if (A == B) {
    // A choice, or a parameter, may be of another kind on each path.
    SmallVector<const Value *, 4> Origins;
    return findOrigins(A, Origins) && all_of(Origins, [&](const Value *Origin) {
             PointerKindSet Own = getPossibleKinds(Origin);
             return Own.empty() || Own == getPossibleKinds(A);
           });
  }
  if (!First || !Second)
    return false;
  return getKind(First->getPointerOperand()) == PointerKind::Context &&
         First->getPointerOperand()->getPointerOffsetFrom(
             Second->getPointerOperand(), First->getDataLayout()) == 0;
}

bool PointerKinds::canShareAccess(const Value *A, const Value *B) {
  if (A && B && haveOneSource(A, B))
    return true;
  PointerKindSet Both = getPossibleKinds(A);
  Both |= getPossibleKinds(B);
  // To the verifier, each view of a socket is a kind of its own.
  return !is_contained({PointerKind::Unknown, PointerKind::Socket},
                       Both.getKind()) ||
         !Both.overlaps(getRewrittenKinds());
}

bool PointerKinds::mayNeedFixedOffset(const Value *Address) {
  SmallVector<const Value *> Origins;
  findOrigins(Address, Origins);
  return any_of(Origins, [&](const Value *Origin) {
    PointerKindSet Kinds = getPossibleKinds(Origin);
    return isa<Argument>(Origin) ? Kinds.contains(PointerKind::Context)
                                 : Kinds.contains(PointerKind::Socket) &&
                                       !Kinds.contains(PointerKind::Kernel);
  });
}

static Align getAlignmentOfOrigin(const Value *Origin, const DataLayout &DL) {
  if (isa<AllocaInst, GlobalVariable>(Origin) && !isArenaPointer(Origin))
    return Origin->getPointerAlignment(DL);
  if (isa<ConstantPointerNull>(Origin))
    return Align(8);
  auto *Call = dyn_cast<CallBase>(Origin);
  std::optional<ResultKinds> Result =
      Call ? getHelperResult(*Call) : std::nullopt;
  return Result && Result->IsAligned ? Align(8) : Align(1);
}

Align bpf::getVerifiedAlignment(const Value *Address, const DataLayout &DL) {
  if (!Address)
    return Align(1);
  Align Result(8);
  SmallVector<const Value *, 8> Worklist{Address};
  SmallPtrSet<const Value *, 16> Visited;
  while (!Worklist.empty() && Result > 1) {
    const Value *V = Worklist.pop_back_val();
    if (!V->getType()->isPointerTy() || Visited.size() > MaxValuesVisited)
      return Align(1);
    if (!Visited.insert(V).second)
      continue;
    APInt Offset(DL.getIndexTypeSizeInBits(V->getType()), 0);
    V = V->stripAndAccumulateConstantOffsets(DL, Offset, true);
    Result = commonAlignment(Result, Offset.getZExtValue());
    if (auto *GEP = dyn_cast<GEPOperator>(V))
      Result = std::min(Result, GEP->getMaxPreservedAlignment(DL));
    if (!findSources(V, Worklist))
      Result = std::min(Result, getAlignmentOfOrigin(V, DL));
  }
  return Result;
}
