//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Placeholders for stops, and the record that they leave for user space.
//
//===----------------------------------------------------------------------===//

#include "Expand/Builders.h"
#include "Expand/Queries.h"
#include "Expand/Stops.h"
#include "Support/Languages.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace llvm::bpf;

static cl::opt<std::string> RecordSection(
    "bpf-stop-section", cl::init(".data.bpf_stop"),
    cl::desc("BPF: the section of the record of where a program stopped"));

static constexpr StringLiteral PlaceholderName = "bpf.stop";

// Users store records, so a change of the layout needs a new version.
constexpr uint32_t RecordVersion = 1;
constexpr uint64_t CountOffset = 8, PlaceOffset = 16, NamesOffset = 24;

Function *bpf::getStopPlaceholder(const Module &M) {
  return M.getFunction(PlaceholderName);
}

BasicBlock *bpf::createStop(IRBuilderBase &B, StopReason Reason) {
  Function *F = B.GetInsertBlock()->getParent();
  auto *Block = BasicBlock::Create(B.getContext(), "stop", F);
  IRBuilder<> Inside(Block);
  Inside.SetCurrentDebugLocation(skipLibrary(B.getCurrentDebugLocation()));
  CallInst *Call =
      Inside.CreateCall(F->getParent()->getOrInsertFunction(
                            PlaceholderName, B.getVoidTy(), B.getInt16Ty()),
                        B.getInt16(uint16_t(Reason)));
  Call->setCannotMerge();
  Inside.CreateUnreachable();
  return Block;
}

void bpf::stopIf(IRBuilderBase &B, Value *Condition, StopReason Reason) {
  BasicBlock *Rest = splitBlockAt(B, "checked");
  B.CreateCondBr(Condition, createStop(B, Reason), Rest);
  moveToStart(B, Rest);
}

/// The file, or without debug information the function.
static StringRef getPlaceName(const CallInst &Placeholder) {
  const DILocation *Location = Placeholder.getDebugLoc();
  return Location ? Location->getFilename()
                  : Placeholder.getFunction()->getName();
}

StopRecord::StopRecord(Module &M) {
  // The first name is empty, for those that no offset reaches.
  std::string Names(1, '\0');
  for (auto &[F, Calls] : findCallsOfDeclarations(M, [&](CallInst &Call) {
         return Call.getCalledFunction() == getStopPlaceholder(M);
       }))
    for (CallInst *Call : Calls)
      if (StringRef Name = getPlaceName(*Call);
          isUInt<16>(Names.size()) &&
          NameOffsets.try_emplace(Name, Names.size()).second)
        Names += Name.str() + '\0';
  Names.resize(alignTo(Names.size(), 8));

  IRBuilder<> B(M.getContext());
  Constant *Contents = ConstantStruct::getAnon(
      {B.getInt32(RecordVersion), B.getInt32(NamesOffset + Names.size()),
       B.getInt64(0), B.getInt64(0),
       ConstantDataArray::getString(M.getContext(), Names, /*AddNull=*/false)});
  // Static, so that objects can be linked; each then keeps its own record.
  Variable =
      new GlobalVariable(M, Contents->getType(), /*isConstant=*/false,
                         GlobalValue::InternalLinkage, Contents, "__bpf_stop");
  Variable->setSection(RecordSection);
  Variable->setAlignment(Align(8));
  if (!M.debug_compile_units().empty())
    describe(Names.size());
}

/// Gives the variable a type in BTF, by which bpftool prints it.
void StopRecord::describe(uint64_t NamesSize) {
  DIBuilder Builder(*Variable->getParent());
  SmallVector<Metadata *> Members;
  uint64_t Bits = 0;
  auto Add = [&](StringRef Name, DIType *Ty) {
    Members.push_back(Builder.createMemberType(nullptr, Name, nullptr, 0,
                                               Ty->getSizeInBits(), 0, Bits,
                                               DINode::FlagZero, Ty));
    Bits += Ty->getSizeInBits();
  };
  auto Unsigned = [&](StringRef Name, unsigned Width) {
    return Builder.createBasicType(Name, Width, dwarf::DW_ATE_unsigned);
  };
  Add("version", Unsigned("unsigned int", 32));
  Add("size", Unsigned("unsigned int", 32));
  Add("count", Unsigned("unsigned long long", 64));
  Add("line", Unsigned("unsigned int", 32));
  Add("name", Unsigned("unsigned short", 16));
  Add("reason", Unsigned("unsigned short", 16));
  Add("names",
      Builder.createArrayType(
          8 * NamesSize, 0,
          Builder.createBasicType("char", 8, dwarf::DW_ATE_signed_char),
          Builder.getOrCreateArray(Builder.getOrCreateSubrange(0, NamesSize))));
  DIType *Record = Builder.createStructType(nullptr, "", nullptr, 0, Bits, 0,
                                            DINode::FlagZero, nullptr,
                                            Builder.getOrCreateArray(Members));
  Variable->addDebugInfo(Builder.createGlobalVariableExpression(
      nullptr, Variable->getName(), "", nullptr, 0, Record,
      /*IsLocalToUnit=*/true));
}

ConstantInt *StopRecord::encode(const CallInst &Placeholder) const {
  const DebugLoc &Location = Placeholder.getDebugLoc();
  uint64_t Line = Location ? Location.getLine() : 0;
  uint64_t Name = NameOffsets.lookup(getPlaceName(Placeholder));
  uint64_t Reason =
      cast<ConstantInt>(Placeholder.getArgOperand(0))->getZExtValue();
  return ConstantInt::get(Type::getInt64Ty(Placeholder.getContext()),
                          Placeholder.getDataLayout().isLittleEndian()
                              ? Line | Name << 32 | Reason << 48
                              : Line << 32 | Name << 16 | Reason);
}

void StopRecord::emitUpdate(IRBuilderBase &B, Value *Place) const {
  // One store, so that stops on two CPUs do not mix their fields.
  B.CreateAlignedStore(Place, createAddress(B, Variable, PlaceOffset), Align(8),
                       /*isVolatile=*/true);
  B.CreateAtomicRMW(AtomicRMWInst::Add, createAddress(B, Variable, CountOffset),
                    B.getInt64(1), Align(8), AtomicOrdering::Monotonic);
}

Value *StopRecord::emitHasStopped(IRBuilderBase &B) const {
  return B.CreateIsNotNull(B.CreateAlignedLoad(
      B.getInt64Ty(), createAddress(B, Variable, CountOffset), Align(8),
      /*isVolatile=*/true));
}

StringRef StopRecord::getSection() { return RecordSection; }
