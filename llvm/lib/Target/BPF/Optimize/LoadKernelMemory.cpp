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
#include "CORE/Relocation.h"
#include "Expand/Queries.h"
#include "Kernel/Capabilities.h"
#include "Kernel/Helpers.h"
#include "Kernel/Symbols.h"
#include "Optimize/NumberReads.h"
#include "Support/LoweredSignatures.h"
#include "Support/Options.h"
#include "Support/Rewrites.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::bpf;

#define DEBUG_TYPE "bpf-load-kernel-memory"
ALWAYS_ENABLED_STATISTIC(NumLoads, "Probe reads made loads");

static constexpr StringLiteral CastName = "bpf_rdonly_cast";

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
  IntegerType *Number = getNumberRead(Read);
  Value *Address =
      B.CreateCall(&Cast, {Read.getArgOperand(2),
                           Writer.createValue(B, Word, B.getInt32Ty())});
  // Volatile, so that it stays whole: a part of it may fault alone.
  replaceRead(Read, *B.CreateAlignedLoad(Number, Address,
                                         Align(Number->getBitWidth() / 8),
                                         /*isVolatile=*/true));
}

PreservedAnalyses LoadKernelMemoryPass::run(Module &M,
                                            ModuleAnalysisManager &) {
  // The loader of an object with CO-RE relocations has the kernel's types.
  if (keepsProbeReads() || !kernelHas(Capability::ReadOnlyCast) ||
      !hasRelocations(M))
    return PreservedAnalyses::all();

  RelocationWriter Writer(M);
  const Relocation Word{BTF::BTF_TYPE_ID_REMOTE, describeWord(M), "0", 0};
  for (Function &F : M) {
    auto Reads = findInstructions<CallInst>(F, [](CallInst &Call) {
      return getHelperNumber(Call) == ProbeReadKernel && getNumberRead(Call);
    });
    Function *Cast = Reads.empty() ? nullptr : declareCast(M);
    if (!Cast)
      continue;
    for (CallInst *Read : Reads)
      replaceByLoad(*Read, *Cast, Writer, Word);
    promoteToRegisters(F);
  }
  return PreservedAnalyses::none();
}
