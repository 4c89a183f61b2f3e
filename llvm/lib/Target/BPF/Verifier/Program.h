//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A program as a loader hands it to the kernel: its own code, then that of the
// functions that it calls, with what each relocation stands for.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_VERIFIER_PROGRAM_H
#define LLVM_LIB_TARGET_BPF_VERIFIER_PROGRAM_H

#include "Kernel/Maps.h"
#include "Kernel/ProgramTypes.h"
#include "MCTargetDesc/Slot.h"
#include "Verifier/Types.h"
#include "llvm/ADT/DenseMap.h"
#include <vector>

namespace llvm::bpf::model {

struct MapDefinition {
  std::string Name;
  MapType Type = MapType::Unspecified;
  /// Each is zero if the loader must supply it.
  uint32_t KeySize = 0, ValueSize = 0, MaxEntries = 0;
  uint32_t Flags = 0;
  /// Among the object's types, or 0. A section of data has its DATASEC.
  uint32_t KeyType = 0, ValueType = 0;
  /// For a map of maps: the index of the inner definition, if there is one.
  std::optional<unsigned> Inner;
  bool IsDataSection = false;

  /// The bytes of a read-only section, which the verifier takes as constants.
  std::vector<uint8_t> Contents;
  /// Those of them, from first to before second, that only the loader knows.
  std::vector<std::pair<uint32_t, uint32_t>> Settings;
};

/// What an instruction refers to.
struct Reference {
  enum Kind : uint8_t {
    /// A 64-bit load of map \c Index.
    Map,
    /// A 64-bit load of the address \c Offset in map \c Index, which is a
    /// section of data or the arena.
    MapValue,
    /// A call of function \c Index, or a 64-bit load of its address.
    Function,
    /// A call of the kernel function \c Name, or a 64-bit load of its address.
    Kfunc,
    /// A 64-bit load of the address of the kernel's variable \c Name.
    KernelVariable,
    /// A 64-bit load of a table with the instructions \c Targets.
    JumpTable,
    /// The immediate is a constant that only the loader knows. With
    /// MayBeAbsent,
    /// it tells whether the kernel has something.
    LoaderConstant,
    /// The immediate is the id of a type: \c Type, or \c KernelType. If the
    /// kernel's is wanted and not known, \c Type stands in, with MayBeAbsent.
    TypeId,
    /// The loader cannot resolve it, and the verifier must not reach it.
    /// \c Name says what is missing, as in "the field 'task_struct.state'".
    Poison,
    /// Nothing will supply the function or variable \c Name, and the loader
    /// refuses the object.
    Undefined,
  };
  Kind Is;
  unsigned Index = 0;
  int64_t Offset = 0;
  std::string Name = {};
  /// A kernel symbol's FUNC or VAR among the object's types, and among the
  /// kernel's. Each may be 0.
  uint32_t Type = 0, KernelType = 0;
  /// A weak symbol that the kernel may lack, whose address is then zero.
  bool MayBeAbsent = false;
  std::vector<unsigned> Targets = {};
};

struct SourceLine {
  StringRef File;
  unsigned Line = 0, Column = 0;
  StringRef Text;
};

struct Subprogram {
  StringRef Name;
  /// Its slots in the program.
  unsigned Begin = 0, End = 0;
  /// Its FUNC among the object's types, or 0.
  uint32_t Type = 0;
  /// Whether it is verified on its own. A hidden function is not.
  bool IsGlobal = false;
  /// Where it lies in the object: a section's index, and an offset in bytes.
  unsigned Section = 0;
  uint64_t Address = 0;
};

/// Borrows from the object that it was linked from.
struct Program {
  StringRef Name, Section;
  /// Nothing if the section does not tell.
  std::optional<ProgramKind> Kind;
  /// The structure that its parameter points to, if the types tell.
  StringRef DeclaredContext;
  bool IsGPL = false;
  endianness Order = endianness::little;

  /// As the kernel gets it: calls have their distances, 64-bit loads their
  /// kinds, and each poisoned slot is a call of a helper that does not exist.
  std::vector<Slot> Code;
  /// By slot. A CO-RE value that is known is in the instruction instead.
  DenseMap<unsigned, Reference> References;
  /// The program itself is the first.
  std::vector<Subprogram> Functions;
  /// The function that an `exception_callback:` tag names.
  std::optional<unsigned> ExceptionCallback;
  /// Sorted by slot. Each holds until the next.
  std::vector<std::pair<unsigned, SourceLine>> Lines;
  ArrayRef<MapDefinition> Maps;

  /// Either may be null.
  const Types *OwnTypes = nullptr, *KernelTypes = nullptr;
  /// For a struct_ops program: the structure, and the member that it is.
  StringRef OpsStruct, OpsMember;
  /// Why the loader would give up before the kernel sees the program.
  std::string LoadError;

  unsigned getFunctionAt(unsigned Slot) const;
  /// Returns null if there is no line information.
  const SourceLine *getLineAt(unsigned Slot) const;
};

} // namespace llvm::bpf::model

#endif // LLVM_LIB_TARGET_BPF_VERIFIER_PROGRAM_H
