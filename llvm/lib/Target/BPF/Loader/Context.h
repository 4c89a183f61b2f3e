//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the steps of reading an object share.
//
// A step returns an error for a file that is damaged. For a sound one that a
// loader would not take, it calls refuse() and goes on.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_LOADER_CONTEXT_H
#define LLVM_LIB_TARGET_BPF_LOADER_CONTEXT_H

#include "Loader/ElfFile.h"
#include "Loader/Options.h"
#include "Verifier/Program.h"
#include "llvm/ADT/StringSet.h"

namespace llvm::bpf::loader {

/// A function as it lies in the object. Slots count from its start.
struct Function {
  model::Subprogram Header;
  std::vector<Slot> Code;
  /// Here the index of a function is that in Context::Functions.
  DenseMap<unsigned, model::Reference> References;
  std::vector<std::pair<unsigned, model::SourceLine>> Lines;
  bool IsHidden = false, IsLocal = false, IsCalled = false;
  StringRef OpsStruct, OpsMember;
  /// Why no program that contains it can be loaded.
  std::string LoadError;

  void refuse(const Twine &Reason) {
    if (LoadError.empty())
      LoadError = Reason.str();
  }
  /// Whether \p At is the first of the two slots of a 64-bit load.
  bool isWideLoad(unsigned At) const;
  bool isCall(unsigned At) const;
  void setWideImmediate(unsigned At, uint64_t Value);
  /// Replaces the instruction with one that the verifier must not reach.
  void poison(unsigned At, const Twine &Missing);
};

/// An instruction, as the function that holds it and its slot there.
struct Place {
  Function *In = nullptr;
  unsigned At = 0;
};

struct Context {
  Context(ElfFile File, const Options &Given)
      : File(std::move(File)), Given(Given) {}

  void refuse(const Twine &Reason) {
    if (LoadError.empty())
      LoadError = Reason.str();
  }
  /// The function is null where a linker has left code without a symbol.
  Place locate(unsigned Section, uint64_t Offset);
  /// The variables that the object's types list in a section.
  ArrayRef<model::Types::Member> getVariables(StringRef Section) const;

  ElfFile File;
  const Options &Given;
  /// Nothing but void if the object has no BTF.
  model::Types Own;
  /// By section and address.
  std::vector<Function> Functions;
  std::vector<model::MapDefinition> Maps;
  /// The indices of maps, by the section and offset of their definitions.
  DenseMap<std::pair<unsigned, uint64_t>, unsigned> DefinedMaps;
  /// The indices of maps, by the sections whose data they hold.
  DenseMap<unsigned, unsigned> DataMaps;
  /// What undefined symbols stand for, by their indices. One that is surely
  /// absent is Poison.
  DenseMap<unsigned, model::Reference> Externs;
  StringSet<> UsedSettings;
  std::string LoadError;
};

/// The steps, in their order.
void readMaps(Context &Ctx);
Error readDataSections(Context &Ctx);
Error resolveExterns(Context &Ctx);
Error readFunctions(Context &Ctx);
Error relocateCode(Context &Ctx);
Error readAnnotations(Context &Ctx);
void readOperations(Context &Ctx);

} // namespace llvm::bpf::loader

#endif // LLVM_LIB_TARGET_BPF_LOADER_CONTEXT_H
