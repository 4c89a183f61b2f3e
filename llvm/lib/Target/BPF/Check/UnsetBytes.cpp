//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A byte of a local variable counts as unset only if nothing in the file
// could write it, on any path. This looks at IR, where each variable still has
// its own memory and its type.
//
//===----------------------------------------------------------------------===//

#include "Check/UnsetBytes.h"
#include "Analysis/ObjectExtent.h"
#include "Kernel/Helpers.h"
#include "Kernel/Prototypes.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::bpf;
using explain::Message;

namespace {
/// A call that takes bytes of the variable to where their values matter.
struct Reader {
  const CallBase *Call;
  unsigned Begin, End;
  bool IsKey;
};

class Variable {
public:
  Variable(AllocaInst &Memory, unsigned Size)
      : Memory(Memory), Layout(Memory.getDataLayout()), Written(Size) {}

  void check(std::vector<Message> &Messages);

private:
  void write(std::optional<uint64_t> Offset, std::optional<uint64_t> Size);
  void follow(const Value &Pointer, std::optional<uint64_t> Offset);
  void pass(const CallBase &Call, unsigned Index,
            std::optional<uint64_t> Offset);

  AllocaInst &Memory;
  const DataLayout &Layout;
  BitVector Written;
  SmallVector<Reader> Readers;
  static constexpr unsigned MostCalls = 32;
  unsigned Calls = 0;
};
} // namespace

static std::optional<uint64_t> getConstant(const Value *V) {
  const auto *Number = dyn_cast<ConstantInt>(V);
  return Number ? std::optional(Number->getLimitedValue()) : std::nullopt;
}

void Variable::write(std::optional<uint64_t> Offset,
                     std::optional<uint64_t> Size) {
  if (!Offset || *Offset > Written.size()) {
    Written.set();
    return;
  }
  uint64_t Room = Written.size() - *Offset;
  Written.set(*Offset, *Offset + std::min(Size.value_or(Room), Room));
}

static const DIType *strip(const DIType *T) {
  while (const auto *Derived = dyn_cast_or_null<DIDerivedType>(T)) {
    if (T->getTag() == dwarf::DW_TAG_pointer_type)
      break;
    T = Derived->getBaseType();
  }
  return T;
}

void Variable::pass(const CallBase &Call, unsigned Index,
                    std::optional<uint64_t> Offset) {
  if (Call.isLifetimeStartOrEnd() || Call.isDroppable())
    return;
  if (const auto *Routine = dyn_cast<MemIntrinsic>(&Call)) {
    if (!Index)
      write(Offset, getConstant(Routine->getLength()));
    return;
  }
  if (const Function *Callee = Call.getCalledFunction();
      Callee && Callee->hasExactDefinition() && Index < Callee->arg_size() &&
      Calls++ < MostCalls)
    return follow(*Callee->getArg(Index), Offset);
  std::optional<unsigned> Id = getHelperNumber(Call);
  const HelperPrototype *Helper =
      Id ? getPrototype(*Id, {}, NewestKernel) : nullptr;
  if (!Helper || Index >= NumArgumentRegisters)
    return write(std::nullopt, std::nullopt);
  HelperArgument How = Helper->Arguments[Index];
  bool IsKey = How.Takes == HelperArgument::MapKey;
  std::optional<uint64_t> Size;
  // A trie ignores what lies behind the prefix.
  if (IsKey &&
      MapType(getMapNumber(Call.getArgOperand(0), "type")) == MapType::LpmTrie)
    return;
  if (IsKey)
    Size = getMapPartSize(Call.getArgOperand(0), "key");
  else if (How.Takes != HelperArgument::Memory &&
           How.Takes != HelperArgument::MapValue)
    return write(std::nullopt, std::nullopt);
  else if (How.Takes == HelperArgument::Memory && !How.Size &&
           Index + 1 < Call.arg_size())
    Size = getConstant(Call.getArgOperand(Index + 1));

  if (How.has(HelperArgument::Writes))
    write(Offset, Size);
  else if (Offset && Size && *Offset < Written.size() &&
           *Size <= Written.size() - *Offset &&
           (IsKey ||
            is_contained({PerfEventOutput, RingbufOutput, SkbOutput, XdpOutput},
                         *Id)))
    Readers.push_back(
        {&Call, unsigned(*Offset), unsigned(*Offset + *Size), IsKey});
}

void Variable::follow(const Value &Pointer, std::optional<uint64_t> Offset) {
  for (const Use &U : Pointer.uses()) {
    const User *Next = U.getUser();
    if (const auto *Sum = dyn_cast<GetElementPtrInst>(Next)) {
      APInt More(Layout.getIndexTypeSizeInBits(Sum->getType()), 0);
      follow(*Sum, Offset && Sum->accumulateConstantOffset(Layout, More)
                       ? std::optional(*Offset + More.getSExtValue())
                       : std::nullopt);
    } else if (const auto *Store = dyn_cast<StoreInst>(Next);
               Store && U.getOperandNo() == Store->getPointerOperandIndex()) {
      write(Offset, Layout.getTypeStoreSize(Store->getValueOperand()->getType())
                        .getKnownMinValue());
    } else if (const auto *Call = dyn_cast<CallBase>(Next)) {
      pass(*Call, U.getOperandNo(), Offset);
    } else if (!isa<LoadInst>(Next)) {
      write(std::nullopt, std::nullopt);
    }
  }
}

/// What lies at \p Offset of something called \p Name.
static std::string describeByte(const DIType *T, const std::string &Name,
                                uint64_t Offset) {
  const auto *Record = dyn_cast_or_null<DICompositeType>(strip(T));
  if (!Record || Record->getTag() != dwarf::DW_TAG_structure_type)
    return (Offset ? "the end of '" : "'") + Name + "'";
  std::string Padding = "the padding of '" + Name + "'";
  for (const DINode *Element : Record->getElements()) {
    const auto *Member = dyn_cast<DIDerivedType>(Element);
    if (!Member || Member->getTag() != dwarf::DW_TAG_member ||
        Member->getOffsetInBits() >= (Offset + 1) * 8)
      continue;
    std::string Whole =
        Member->getName().empty() ? Name : Name + "." + Member->getName().str();
    if (Offset * 8 < Member->getOffsetInBits() + Member->getSizeInBits())
      return describeByte(Member, Whole,
                          Offset - Member->getOffsetInBits() / 8);
    Padding = "the padding after '" + Whole + "'";
  }
  return Padding;
}

static const DILocalVariable *findDescription(AllocaInst &Memory) {
  for (DbgVariableRecord *Record : findDVRDeclares(&Memory))
    return Record->getVariable();
  for (DbgVariableRecord *Record : at::getDVRAssignmentMarkers(&Memory))
    return Record->getVariable();
  return nullptr;
}

void Variable::check(std::vector<Message> &Messages) {
  follow(Memory, 0);
  for (const Reader &R : Readers) {
    int Unset = Written.find_first_unset_in(R.Begin, R.End);
    if (Unset < 0)
      continue;
    std::string Function = Memory.getFunction()->getName().str();
    Message Said = {{"", Function}, ""};
    if (const DILocation *Where = R.Call->getDebugLoc())
      Said.Where = {Where->getFilename().str(), Function, Where->getLine(),
                    Where->getColumn()};
    const DILocalVariable *Named = findDescription(Memory);
    Said.Text =
        (Named ? describeByte(Named->getType(), Named->getName().str(), Unset)
               : formatv("byte {0} of a local variable", Unset).str()) +
        (R.IsKey ? " is never set, so equal keys may not match"
                 : " is never set, and is sent to user space");
    if (Named)
      Said.Notes.push_back(
          {{Named->getFilename().str(), Function, Named->getLine()},
           formatv("initialise '{0}' with '= {{}', or clear it with "
                   "__builtin_memset()",
                   Named->getName())});
    if (none_of(Messages, [&](const Message &Other) {
          return Other.Text == Said.Text &&
                 (Named ? Other.Notes[0].Where.isOnLineOf(Said.Notes[0].Where)
                        : Other.Where.Function == Function);
        }))
      Messages.push_back(std::move(Said));
  }
}

std::vector<Message> bpf::findUnsetBytes(Module &M, const StringSet<> &Exempt) {
  constexpr uint64_t LargestVariable = 1 << 16;
  std::vector<Message> Messages;
  for (Function &F : M)
    if (!F.isDeclaration() && !Exempt.contains(F.getName()))
      for (Instruction &I : F.getEntryBlock())
        if (auto *Memory = dyn_cast<AllocaInst>(&I))
          if (std::optional<TypeSize> Size =
                  Memory->getAllocationSize(M.getDataLayout());
              Size && Size->getKnownMinValue() <= LargestVariable)
            Variable(*Memory, Size->getKnownMinValue()).check(Messages);
  return Messages;
}
