//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A proof is a string of numbers in metadata, under a hash of its function.
//
//===----------------------------------------------------------------------===//

#include "Recover/Memo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/StructuralHash.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::prove;

static constexpr StringLiteral ListName = "bpf.proofs";

static void add(Module &M, StringRef Key, StringRef Proof) {
  LLVMContext &Ctx = M.getContext();
  M.getOrInsertNamedMetadata(ListName)->addOperand(
      MDNode::get(Ctx, {MDString::get(Ctx, Key), MDString::get(Ctx, Proof)}));
}

static void forEachProof(const Module &M,
                         function_ref<void(StringRef, StringRef)> Visit) {
  if (const NamedMDNode *List = M.getNamedMetadata(ListName))
    for (const MDNode *Pair : List->operands())
      Visit(cast<MDString>(Pair->getOperand(0))->getString(),
            cast<MDString>(Pair->getOperand(1))->getString());
}

/// Replaces each number of \p Known by what \p Exchange makes of it.
static void visit(const Function &F, Proofs &Known,
                  function_ref<int64_t(int64_t)> Exchange) {
  auto Visit = [&](Interval &Bounds) {
    Bounds = {Exchange(Bounds.Min), Exchange(Bounds.Max)};
  };
  for (AccessProof &Proof : Known.Accesses) {
    Proof.IsSafe = Exchange(Proof.IsSafe);
    Visit(Proof.Offset);
    Visit(Proof.Size);
  }
  for (const BasicBlock &BB : F)
    if (int64_t Rounds = Exchange(Known.MostRounds.lookup(&BB)))
      Known.MostRounds[&BB] = Rounds;
  Visit(Known.Result);
}

/// LLVM's hash leaves out the order of blocks, by which a proof is laid out,
/// and where a phi's values come from.
static size_t hashOrder(const Function &F) {
  DenseMap<const Value *, size_t> Numbers;
  hash_code Hash = 0;
  auto Add = [&](const Value *V) {
    Hash = hash_combine(Hash,
                        Numbers.try_emplace(V, Numbers.size()).first->second);
  };
  for (const Instruction &I : instructions(F)) {
    Add(I.getParent());
    Add(&I);
    for_each(I.operand_values(), Add);
    if (const auto *Phi = dyn_cast<PHINode>(&I))
      for_each(Phi->blocks(), Add);
  }
  return Hash;
}

Proofs bpf::proveOnce(Function &F, StringRef Name, const Claims &Wanted) {
  std::string Key =
      formatv("{0} {1} {2} {3}", Name, Wanted.Accesses.size(),
              StructuralHash(F, /*DetailedHash=*/true), hashOrder(F));
  StringRef Rest;
  forEachProof(*F.getParent(), [&](StringRef Its, StringRef Proof) {
    if (Its == Key)
      Rest = Proof;
  });
  Proofs Known;
  if (!Rest.empty()) {
    Known.Accesses.resize(Wanted.Accesses.size());
    visit(F, Known, [&](int64_t) {
      int64_t Number = Rest.size() < sizeof(Number)
                           ? 0
                           : support::endian::read64le(Rest.data());
      Rest = Rest.substr(sizeof(Number));
      return Number;
    });
    return Known;
  }
  Known = prove::prove(F, Wanted);
  std::string Bytes;
  raw_string_ostream OS(Bytes);
  visit(F, Known, [&](int64_t Number) {
    support::endian::write(OS, Number, endianness::little);
    return Number;
  });
  add(*F.getParent(), Key, Bytes);
  return Known;
}

void ProofMemo::takeFrom(const Module &M) {
  forEachProof(M, [&](StringRef Key, StringRef Proof) { Proofs[Key] = Proof; });
}

void ProofMemo::giveTo(Module &M) const {
  for (const auto &[Key, Proof] : Proofs)
    add(M, Key, Proof);
}
