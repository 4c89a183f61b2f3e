//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Makes functions of repeated sequences. Size is counted for each program
// apart, since the loader gives each its own copy of what it calls.
//
//===----------------------------------------------------------------------===//

#include "Optimize/ShareIdioms.h"
#include "Analysis/Helpers.h"
#include "Analysis/ObjectExtent.h"
#include "Expand/CallDepths.h"
#include "Expand/Chains.h"
#include "Expand/FramePlan.h"
#include "Expand/Functions.h"
#include "Expand/Programs.h"
#include "Kernel/Limits.h"
#include "Optimize/NumberReads.h"
#include "Optimize/ShareFunctions.h"
#include "Support/Options.h"
#include "Support/Remedies.h"
#include "Support/Rewrites.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

#define DEBUG_TYPE "bpf-share-idioms"
ALWAYS_ENABLED_STATISTIC(NumShared, "Sequences replaced by calls");

namespace {
/// A sequence that calls of a routine could replace.
struct Site {
  CallInst *Call;
  /// Equal for the sites of one routine.
  std::pair<uint64_t, Value *> Shape;
  /// In slots: what the site would save, and what the routine takes.
  int Saving, Cost;
  /// Each depth of calls has routines of its own, where kernels need that.
  uint64_t Depth = 0;

  auto getKey() const { return std::pair(Shape, Depth); }
};

using RoutineKey = decltype(Site().getKey());

class IdiomSharer {
public:
  IdiomSharer(Module &M, StringRef CPU);
  bool run();

private:
  using Finder = function_ref<std::optional<Site>(CallInst &)>;
  SmallVector<Site> choose(Finder Find);
  void share(Finder Find, Function *(*Define)(const Site &),
             void (*Replace)(const Site &, Function &Routine));

  /// The functions that may call one more, with the programs that they are in.
  MapVector<Function *, SmallVector<Function *, 2>> Callers;
  CallDepths Depths;
  SmallSetVector<Function *, 16> Changed;
};
} // namespace

static Function *createLeaf(const Site &S, Type *Result,
                            ArrayRef<Type *> Parameters, const Twine &Name) {
  Function *Routine = createRoutine(
      *S.Call->getModule(), FunctionType::get(Result, Parameters, false), Name);
  Routine->addFnAttr(Attribute::MinSize);
  return Routine;
}

/// Old kernels let only a helper reach the stack at a variable offset.
static bool isFixedIfOnStack(Value *Address) {
  return isa<AllocaInst>(Address->stripInBoundsConstantOffsets()) ||
         !PointerKinds().getPossibleKinds(Address).contains(PointerKind::Stack);
}

static std::optional<Site> findRead(CallInst &Call) {
  IntegerType *Number = getNumberRead(Call);
  if (!Number || !isFixedIfOnStack(Call.getArgOperand(0)))
    return std::nullopt;
  return Site{&Call,
              {Number->getBitWidth(), Call.getCalledOperand()},
              /*Saving=*/2,
              /*Cost=*/7};
}

static Function *defineRead(const Site &S) {
  Type *Number = Type::getIntNTy(S.Call->getContext(), S.Shape.first);
  Function *Routine = createLeaf(S, Type::getInt64Ty(S.Call->getContext()),
                                 S.Call->getArgOperand(2)->getType(),
                                 "__bpf_probe_read_u" + Twine(S.Shape.first));
  IRBuilder<> B(&Routine->front());
  Value *Temporary = B.CreateAlloca(Number);
  B.CreateCall(S.Call->getFunctionType(), S.Call->getCalledOperand(),
               {Temporary, S.Call->getArgOperand(1), Routine->getArg(0)});
  B.CreateRet(B.CreateZExt(B.CreateLoad(Number, Temporary), B.getInt64Ty()));
  return Routine;
}

static void callRead(const Site &S, Function &Routine) {
  IRBuilder<> B(S.Call);
  IntegerType *Number = B.getIntNTy(S.Shape.first);
  CallInst *Read = createRoutineCall(B, &Routine, S.Call->getArgOperand(2));
  if (unsigned Bits = Number->getBitWidth(); Bits != 64)
    Read->addRangeRetAttr(ConstantRange::getFull(Bits).zeroExtend(64));
  replaceRead(*S.Call, *B.CreateTrunc(Read, Number));
}

/// With \p IsOfOneMap, the routine has the map's address too.
template <bool IsOfOneMap>
static std::optional<Site> findLookup(CallInst &Call) {
  if (getHelperNumber(Call) != MapLookup || Call.arg_size() != 2 ||
      !Call.getType()->isPointerTy())
    return std::nullopt;
  Value *Map = Call.getArgOperand(0);
  auto *Key = dyn_cast<AllocaInst>(Call.getArgOperand(1));
  if (!Key || !Key->isStaticAlloca() || !Map->getType()->isPointerTy() ||
      (IsOfOneMap && !isa<GlobalVariable>(Map)))
    return std::nullopt;
  uint64_t Size = *Key->getAllocationSize(Call.getDataLayout());
  if (!isPowerOf2_64(Size) || Size > 8 || Size > Key->getAlign().value() ||
      !is_contained({uint64_t(0), Size}, getMapPartSize(Map, "key")) ||
      mayHoldSockets(Map))
    return std::nullopt;
  return IsOfOneMap ? Site{&Call, {Size, Map}, /*Saving=*/3, /*Cost=*/7}
                    : Site{&Call, {Size, nullptr}, /*Saving=*/1, /*Cost=*/5};
}

static Function *defineLookup(const Site &S) {
  auto [Size, Map] = S.Shape;
  IRBuilder<> B(S.Call->getContext());
  SmallVector<Type *, 2> Parameters = {B.getIntNTy(Size * 8)};
  if (!Map)
    Parameters.insert(Parameters.begin(), S.Call->getArgOperand(0)->getType());
  Function *Routine = createLeaf(
      S, S.Call->getType(), Parameters,
      "__bpf_lookup_" + (Map ? Twine(Map->getName()) : "u" + Twine(Size * 8)));
  Routine->addFnAttr(WrappedHelper, utostr(MapLookup));
  B.SetInsertPoint(&Routine->front());
  // Only at the start of a slot does the verifier see that a key is constant.
  AllocaInst *Key = B.CreateAlloca(Parameters.back());
  Key->setAlignment(Align(8));
  B.CreateStore(Routine->getArg(Parameters.size() - 1), Key);
  B.CreateRet(B.CreateCall(
      FunctionType::get(S.Call->getType(),
                        {S.Call->getArgOperand(0)->getType(), B.getPtrTy()},
                        false),
      S.Call->getCalledOperand(), {Map ? Map : Routine->getArg(0), Key}));
  return Routine;
}

static void callLookup(const Site &S, Function &Routine) {
  IRBuilder<> B(S.Call);
  auto *Key = cast<AllocaInst>(S.Call->getArgOperand(1));
  Type *Number = B.getIntNTy(S.Shape.first * 8);
  // A load of the variable's own type leaves it fit for a register.
  Value *Loaded = B.CreateLoad(
      Key->getAllocatedType()->isPointerTy() ? Key->getAllocatedType() : Number,
      Key);
  Value *Arguments[] = {S.Call->getArgOperand(0),
                        B.CreateBitOrPointerCast(Loaded, Number)};
  S.Call->replaceAllUsesWith(createRoutineCall(
      B, &Routine, ArrayRef(Arguments).take_back(Routine.arg_size())));
  S.Call->eraseFromParent();
}

/// A routine fills or copies this many bytes.
static constexpr uint64_t WordSize = 8, ChunkWords = 8,
                          ChunkSize = ChunkWords * WordSize;

/// The verifier forgets nothing of such memory by a call: it knows nothing.
static bool isPlainMemory(const Use &Address) {
  return PointerKinds()
             .getPossibleKinds(Address)
             .without({PointerKind::MapValue, PointerKind::Memory})
             .empty() &&
         getVerifiedAlignment(
             Address, cast<Instruction>(Address.getUser())->getDataLayout()) ==
             WordSize;
}

static std::optional<Site> findChunks(CallInst &Call) {
  auto *Fill = dyn_cast<MemSetInst>(&Call);
  auto *Copy = dyn_cast<MemCpyInst>(&Call);
  uint64_t Size;
  if ((!Fill && !Copy) || cast<MemIntrinsic>(Call).isVolatile() ||
      !match(Call.getArgOperand(2), m_ConstantInt(Size)) || Size < ChunkSize ||
      !isPlainMemory(Call.getArgOperandUse(0)) ||
      (Fill ? !isa<ConstantInt>(Fill->getValue())
            : !isPlainMemory(Copy->getRawSourceUse())))
    return std::nullopt;
  // Each address takes two slots for a call, and one for a word.
  int Addresses = Fill ? 1 : 2, Chunks = int(Size / ChunkSize),
      Inline = Addresses * ChunkWords;
  return Site{&Call,
              {0, Fill ? Fill->getValue() : nullptr},
              Chunks * (Inline - 2 * Addresses - 1) - 2,
              Inline + 2};
}

static Function *defineChunk(const Site &S) {
  Value *Byte = S.Shape.second;
  IRBuilder<> B(S.Call->getContext());
  Function *Routine = createLeaf(
      S, B.getVoidTy(), SmallVector<Type *, 2>(Byte ? 1 : 2, B.getPtrTy()),
      Twine(Byte ? "__bpf_fill_" : "__bpf_copy_") + Twine(ChunkSize));
  B.SetInsertPoint(&Routine->front());
  if (Byte)
    B.CreateMemSet(Routine->getArg(0), Byte, ChunkSize, Align(WordSize));
  else
    B.CreateMemCpy(Routine->getArg(0), Align(WordSize), Routine->getArg(1),
                   Align(WordSize), ChunkSize);
  B.CreateRetVoid();
  return Routine;
}

static void callChunks(const Site &S, Function &Routine) {
  IRBuilder<> B(S.Call);
  auto &Operation = *cast<MemIntrinsic>(S.Call);
  uint64_t Size = Operation.getLengthInBytes()->getZExtValue(), Done = 0;
  auto GetAddresses = [&] {
    return map_to_vector(seq(Routine.arg_size()), [&](size_t Index) {
      return B.CreateConstGEP1_64(B.getInt8Ty(), Operation.getArgOperand(Index),
                                  Done);
    });
  };
  for (; Done + ChunkSize <= Size; Done += ChunkSize)
    createRoutineCall(B, &Routine, GetAddresses());
  for (auto [Index, Rest] : enumerate(GetAddresses())) {
    Operation.setArgOperand(Index, Rest);
    Operation.setAttributes(
        Operation.getAttributes().removeParamAttributes(B.getContext(), Index));
    Operation.addParamAttr(
        Index, Attribute::getWithAlignment(B.getContext(), Align(WordSize)));
  }
  Operation.setAAMetadata(AAMDNodes());
  Operation.setLength(Size - Done);
}

IdiomSharer::IdiomSharer(Module &M, StringRef CPU) : Depths(CPU) {
  Chains Frames(M, [](Function &) { return 1; });
  Chains Sizes(M, [](Function &F) { return estimateFrame(F, LikelySpills); });
  FunctionSet Barred = findWithoutCalls(M, CPU);
  for (Function &Root : M) {
    if (Root.isDeclaration() || !(Root.hasSection() || Root.hasAddressTaken()))
      continue;
    SmallVector<Function *> Parts = findParts(Root);
    // What lies above a callback is not among the chains.
    if (!Root.hasSection())
      Barred.insert_range(Parts);
    for (Function *Part : Parts)
      Callers[Part].push_back(&Root);
  }
  Callers.remove_if([&](const auto &Entry) {
    Function &F = *Entry.first;
    return Barred.contains(&F) || !F.hasOptSize() || any(getPrescription(F)) ||
           Frames.getWeightThrough(F) >= MaxCallFrames ||
           !Depths.isAtOneDepth(F) ||
           Sizes.getWeightThrough(F) + FrameGranule > getStackLimit();
  });
}

/// The sites whose programs gain by the routine, taken together.
SmallVector<Site> IdiomSharer::choose(Finder Find) {
  SmallVector<Site> Sites;
  DenseMap<std::pair<Function *, RoutineKey>, int> Savings;
  for (auto &[F, Programs] : Callers)
    for (Instruction &I : instructions(*F))
      if (auto *Call = dyn_cast<CallInst>(&I))
        if (std::optional<Site> S = Find(*Call)) {
          S->Depth = Depths.get(*F);
          Sites.push_back(*S);
          for (Function *Root : Programs)
            Savings.try_emplace({Root, S->getKey()}, -S->Cost).first->second +=
                S->Saving;
        }
  erase_if(Sites, [&](const Site &S) {
    int Saving = 0;
    for (Function *Root : Callers[S.Call->getFunction()])
      Saving += Savings[{Root, S.getKey()}];
    return Saving <= 0;
  });
  return Sites;
}

void IdiomSharer::share(Finder Find, Function *(*Define)(const Site &),
                        void (*Replace)(const Site &, Function &)) {
  DenseMap<RoutineKey, Function *> Routines;
  for (const Site &S : choose(Find)) {
    Function *&Routine = Routines[S.getKey()];
    if (!Routine) {
      Routine = Define(S);
      describeRoutine(*Routine);
    }
    noteRewrite(NumShared, *S.Call);
    Changed.insert(S.Call->getFunction());
    Replace(S, *Routine);
  }
}

bool IdiomSharer::run() {
  share(findRead, defineRead, callRead);
  share(findLookup<true>, defineLookup, callLookup);
  share(findLookup<false>, defineLookup, callLookup);
  share(findChunks, defineChunk, callChunks);
  for (Function *F : Changed)
    promoteToRegisters(*F);
  return !Changed.empty();
}

PreservedAnalyses ShareIdiomsPass::run(Module &M, ModuleAnalysisManager &) {
  return any_of(M, std::mem_fn(&Function::hasOptSize)) && hasLinuxHelpers(M) &&
                 IdiomSharer(M, CPU).run()
             ? PreservedAnalyses::none()
             : PreservedAnalyses::all();
}
