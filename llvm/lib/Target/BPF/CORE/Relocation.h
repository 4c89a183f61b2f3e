//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A CO-RE relocation, and its form in IR: a fictitious load from an external
// global whose name spells the relocation. That form is shared with LLVM's own
// BPF backend, so that either can compile the other's IR. Nothing else reads
// or writes it.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_CORE_RELOCATION_H
#define LLVM_LIB_TARGET_BPF_CORE_RELOCATION_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/DebugInfo/BTF/BTF.h"
#include <optional>
#include <string>

namespace llvm {
class BasicBlock;
class CallInst;
class DIType;
class Function;
class GetElementPtrInst;
class GlobalVariable;
class Instruction;
class IRBuilderBase;
class Module;
class Type;
class Value;

namespace bpf {

struct Relocation {
  BTF::PatchableRelocKind Kind;
  /// The type that the loader looks up.
  DIType *Root;
  /// The indices that lead from the root to the field, as in "0:2:1".
  std::string Access;
  /// What the instruction holds until the loader patches it. For a type id it
  /// is zero: only the writer of BTF knows the id.
  uint64_t Value;

  bool isTypeId() const {
    return Kind == BTF::BTF_TYPE_ID_LOCAL || Kind == BTF::BTF_TYPE_ID_REMOTE;
  }
  bool isEnumerator() const {
    return Kind == BTF::ENUM_VALUE_EXISTENCE || Kind == BTF::ENUM_VALUE;
  }
  /// Whether the instruction that carries it must be `rX = imm ll`.
  bool needsWideImmediate() const {
    return Kind == BTF::BTF_TYPE_ID_LOCAL || Kind == BTF::ENUM_VALUE;
  }
};

/// Whether \p V is a global that stands for a relocation of any kind.
bool isRelocationGlobal(const Value *V);
/// Whether \p V is a number that the loader relocates.
bool isRelocationLoad(const Value *V);
/// If \p V is the address of a relocated field, as createAddress makes it, the
/// sum in it.
const GetElementPtrInst *findRelocatedSum(const Value *V);
inline bool isRelocatedAddress(const Value *V) { return findRelocatedSum(V); }
/// Loads the offset of that \p Sum once more, for an access of its own.
Value *reloadOffset(IRBuilderBase &B, const GetElementPtrInst &Sum);
/// Whether \p V is a relocated value or address, or comes from only those and
/// constants. It must stay on the paths that use it, where the verifier knows
/// it.
bool isMadeFromRelocation(const Value *V, unsigned Depth = 0);
bool hasRelocations(const Module &M);

/// Returns nothing if \p GV is malformed or has been stripped of its type.
std::optional<Relocation> readRelocation(const GlobalVariable &GV);

/// Makes the globals of one module, one for each distinct relocation.
class RelocationWriter {
public:
  explicit RelocationWriter(Module &M) : M(M) {}

  /// Inserts the value of \p R as an integer of type \p Ty.
  Value *createValue(IRBuilderBase &Builder, const Relocation &R, Type *Ty);

  /// Inserts the address that is \p Offset bytes after \p Base.
  Value *createAddress(IRBuilderBase &Builder, Value *Base,
                       const Relocation &Offset);

  GlobalVariable *getGlobal(const Relocation &R, Type *Ty);

private:
  Module &M;
  /// The globals that would have the same name, by root and value type.
  StringMap<SmallDenseMap<std::pair<DIType *, Type *>, GlobalVariable *, 2>>
      Namesakes;
};

/// Inserts a call of llvm.bpf.passthrough, which returns \p V but hides that
/// from the optimizer. Its number is new to the module, so that it is never
/// merged with another.
CallInst *createPassthrough(IRBuilderBase &Builder, Value *V);

/// A new block in the function of \p For. The verifier refuses a program that
/// can get there, as it may if the kernel's layout does not suit the code.
BasicBlock *createLayoutRefusal(Instruction &For);

/// The optimizer shares the load of a relocated value between the rounds of a
/// loop, by phis. This puts it back in sight of its users, which it may become
/// part of. Returns whether there were any.
bool reloadRelocations(Function &F);

/// Replaces each passthrough by its operand. Returns whether there were any.
bool removePassthroughs(Module &M);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_CORE_RELOCATION_H
