//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Marks runs of globals that one address reaches.
//
//===----------------------------------------------------------------------===//

#include "Optimize/GroupGlobals.h"
#include "Kernel/Symbols.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Target/TargetLoweringObjectFile.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

static cl::opt<bool> DisableSharedBases(
    "bpf-disable-shared-bases",
    cl::desc("BPF: give every access to a global a relocation of its own"));

static cl::opt<bool> ShareSettings(
    "bpf-share-setting-bases",
    cl::desc("BPF: reach `const volatile` variables from one address too"));

static constexpr StringLiteral GroupAttribute = "bpf-group";

/// The section of \p GV, if loaders keep that in one piece as a map's value.
static StringRef getDataSection(const GlobalVariable &GV,
                                const TargetMachine &TM) {
  SectionKind Kind = TargetLoweringObjectFile::getKindForGlobal(&GV, TM);
  if (Kind.isMergeableCString() || Kind.isMergeableConst())
    return "";
  if (GV.hasSection())
    return bpf::isDataSection(GV.getSection()) && !TM.getSeparateNamedSections()
               ? GV.getSection()
               : "";
  if (TM.getDataSections() || GV.hasImplicitSection())
    return "";
  return Kind.isBSS()        ? ".bss"
         : Kind.isData()     ? ".data"
         : Kind.isReadOnly() ? ".rodata"
                             : "";
}

PreservedAnalyses bpf::GroupGlobalsPass::run(Module &M,
                                             ModuleAnalysisManager &) {
  if (DisableSharedBases)
    return PreservedAnalyses::all();
  struct Run {
    unsigned Group = 0;
    uint64_t Bytes = INT16_MAX;
  };
  StringMap<Run> Runs;
  unsigned Groups = 0;
  SmallVector<GlobalValue *> Used;
  collectUsedGlobalVariables(M, Used, /*CompilerUsed=*/false);
  SmallPtrSet<GlobalValue *, 8> Retained(from_range, Used);
  const DataLayout &Layout = M.getDataLayout();
  for (GlobalVariable &GV : M.globals()) {
    StringRef Section =
        GV.isDeclarationForLinker() ? "" : getDataSection(GV, TM);
    if (Section.empty()) {
      // It may yet come to lie in a run, whose length would then be wrong.
      if (GV.hasImplicitSection())
        Runs.clear();
      Runs.erase(GV.getSection());
      continue;
    }
    // With room for any padding before it.
    uint64_t Bytes = Layout.getTypeAllocSize(GV.getValueType()) +
                     Layout.getPreferredAlign(&GV).value();
    Run &Current = Runs[Section];
    if (Current.Bytes + Bytes > INT16_MAX)
      Current = {Groups++, 0};
    Current.Bytes += Bytes;
    // The linker may replace a weak variable. A retained one is given a section
    // of its own. Loaders find the tests of a setting by its relocations.
    if (GV.isStrongDefinitionForLinker() && !GV.hasComdat() &&
        (ShareSettings || !isSetting(GV)) && !Retained.contains(&GV) &&
        !GV.getAddressSpace() && Current.Bytes <= INT16_MAX)
      GV.addAttribute(GroupAttribute, utostr(Current.Group));
  }
  return PreservedAnalyses::all();
}

std::optional<unsigned> bpf::getGlobalGroup(const GlobalValue &Global,
                                            int64_t Offset) {
  const auto *GV = dyn_cast<GlobalVariable>(&Global);
  unsigned Group = 0;
  if (!GV || !GV->hasAttribute(GroupAttribute) ||
      GV->getAttribute(GroupAttribute)
          .getValueAsString()
          .getAsInteger(10, Group) ||
      uint64_t(Offset) >=
          GV->getDataLayout().getTypeAllocSize(GV->getValueType()))
    return std::nullopt;
  return Group;
}
