//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Turns bpf_probe_read_kernel() of a number into a plain load.
//
//===----------------------------------------------------------------------===//

#include "Optimize/LoadKernelMemory.h"
#include "Analysis/PointerKind.h"
#include "CORE/Relocation.h"
#include "Kernel/Capabilities.h"
#include "Kernel/Helpers.h"
#include "Kernel/Symbols.h"
#include "Support/LoweredSignatures.h"
#include "Support/Rewrites.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-load-kernel-memory"
ALWAYS_ENABLED_STATISTIC(NumLoads, "Probe reads made loads");

static cl::opt<bool> KeepsProbeReads(
    "bpf-keep-probe-reads",
    cl::desc("BPF: never turn bpf_probe_read_kernel() into a load"));

static constexpr StringLiteral CastName = "bpf_rdonly_cast";

/// Whether one load and one store can do the work of \p Call.
static bool isReadOfNumber(const CallInst &Call) {
  if (getHelperNumber(Call) != ProbeReadKernel || !Call.use_empty() ||
      Call.arg_size() != 3 || !Call.getArgOperand(2)->getType()->isPointerTy())
    return false;
  const auto *Size = dyn_cast<ConstantInt>(Call.getArgOperand(1));
  if (!Size || !Size->getValue().isPowerOf2() ||
      Size->getValue().ugt(
          getVerifiedAlignment(Call.getArgOperand(0), Call.getDataLayout())
              .value()))
    return false;
  // The helper writes to nothing else, and a store must not hide that mistake.
  return PointerKinds()
      .getPossibleKinds(Call.getArgOperand(0))
      .without({PointerKind::Stack, PointerKind::MapValue, PointerKind::Memory})
      .empty();
}

/// A cast must name a struct of the kernel's. Every kernel has this one, and it
/// starts with eight bytes that the verifier takes for a number.
static DIType *describeWord(Module &M) {
  DIBuilder B(M);
  constexpr unsigned Bits = 64;
  Metadata *Member = B.createMemberType(
      nullptr, "tv_sec", nullptr, 0, Bits, 0, 0, DINode::FlagZero,
      B.createBasicType("long long", Bits, dwarf::DW_ATE_signed));
  return B.createStructType(nullptr, "__kernel_timespec___word", nullptr, 0,
                            Bits, 0, DINode::FlagZero, nullptr,
                            B.getOrCreateArray(Member));
}

/// Returns null if the program has given the name to something else.
static Function *declareCast(Module &M) {
  Type *Pointer = PointerType::getUnqual(M.getContext());
  auto *Signature = FunctionType::get(
      Pointer, {Pointer, Type::getInt32Ty(M.getContext())}, false);
  if (GlobalValue *Known = M.getNamedValue(CastName)) {
    auto *F = dyn_cast<Function>(Known);
    return F && isKernelSymbol(*F) && F->getFunctionType() == Signature
               ? F
               : nullptr;
  }
  Function *Cast =
      Function::Create(Signature, GlobalValue::ExternalLinkage, CastName, M);
  Cast->setSection(KernelSymbolSection);
  Cast->addFnAttr(DeclaredByCompiler);
  return Cast;
}

static void replaceByLoad(CallInst &Read, Function &Cast,
                          RelocationWriter &Writer, const Relocation &Word) {
  noteRewrite(NumLoads, Read);
  IRBuilder<> B(&Read);
  unsigned Bytes = cast<ConstantInt>(Read.getArgOperand(1))->getZExtValue();
  Value *Address =
      B.CreateCall(&Cast, {Read.getArgOperand(2),
                           Writer.createValue(B, Word, B.getInt32Ty())});
  // Volatile, so that it stays whole: a part of it may fault alone.
  Value *Loaded = B.CreateAlignedLoad(B.getIntNTy(Bytes * 8), Address,
                                      Align(Bytes), /*isVolatile=*/true);
  Value *Target = Read.getArgOperand(0);
  if (auto *Variable = dyn_cast<AllocaInst>(Target);
      Variable && Variable->getAllocatedType()->isPointerTy() && Bytes == 8)
    Loaded = B.CreateIntToPtr(Loaded, Variable->getAllocatedType());
  B.CreateAlignedStore(Loaded, Target, Align(Bytes));
  Read.eraseFromParent();
}

PreservedAnalyses LoadKernelMemoryPass::run(Module &M,
                                            ModuleAnalysisManager &) {
  // The loader of an object with CO-RE relocations has the kernel's types.
  if (KeepsProbeReads || !kernelHas(Capability::ReadOnlyCast) ||
      none_of(make_pointer_range(M.globals()), isRelocationGlobal))
    return PreservedAnalyses::all();

  RelocationWriter Writer(M);
  const Relocation Word{BTF::BTF_TYPE_ID_REMOTE, describeWord(M), "0", 0};
  for (Function &F : M) {
    SmallVector<CallInst *> Reads;
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I); Call && isReadOfNumber(*Call))
        Reads.push_back(Call);
    Function *Cast = Reads.empty() ? nullptr : declareCast(M);
    if (!Cast)
      continue;
    SmallSetVector<AllocaInst *, 8> Targets;
    for (CallInst *Read : Reads) {
      if (auto *Variable = dyn_cast<AllocaInst>(Read->getArgOperand(0)))
        Targets.insert(Variable);
      replaceByLoad(*Read, *Cast, Writer, Word);
    }
    Targets.remove_if([](AllocaInst *A) { return !isAllocaPromotable(A); });
    DominatorTree Dominators(F);
    PromoteMemToReg(Targets.getArrayRef(), Dominators);
  }
  return PreservedAnalyses::none();
}
