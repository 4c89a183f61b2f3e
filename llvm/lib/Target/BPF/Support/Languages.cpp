//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Goes by names: the producer's, Rust's crates `core` and `alloc`, and Zig's
// `std.debug`.
//
//===----------------------------------------------------------------------===//

#include "Support/Languages.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;

static bool isLibraryCrate(StringRef Name) {
  return Name == "core" || Name == "alloc";
}

bool bpf::isFromRust(const Module &M) {
  const NamedMDNode *Producers = M.getNamedMetadata("llvm.ident");
  return Producers && any_of(Producers->operands(), [](const MDNode *Node) {
           return cast<MDString>(Node->getOperand(0))
               ->getString()
               .starts_with("rustc ");
         });
}

bool bpf::isFromZig(const Module &M) {
  return any_of(M.debug_compile_units(), [](const DICompileUnit *Unit) {
    return Unit->getProducer().starts_with("zig ");
  });
}

bool bpf::startsPanic(const Function &F) {
  if (!F.doesNotReturn())
    return false;
  std::string Path = demangle(F.getName());
  return isLibraryCrate(StringRef(Path).ltrim('<').split("::").first) ||
         F.getName().starts_with("debug.");
}

static bool isInLibrary(const DISubprogram &Subprogram) {
  const DICompileUnit *Unit = Subprogram.getUnit();
  if (Unit && Unit->getProducer().starts_with("zig "))
    return Subprogram.getLinkageName().starts_with("debug.");
  if (!Unit || Unit->getSourceLanguage().getName() != dwarf::DW_LANG_Rust)
    return false;
  const DIScope *Crate = &Subprogram;
  while (isa_and_nonnull<DINamespace, DIType>(Crate->getScope()))
    Crate = Crate->getScope();
  return isa<DINamespace>(Crate) && isLibraryCrate(Crate->getName());
}

DebugLoc bpf::skipLibrary(const DebugLoc &Loc) {
  DILocation *Line = Loc;
  while (Line && Line->getInlinedAt() &&
         isInLibrary(*Line->getScope()->getSubprogram()))
    Line = Line->getInlinedAt();
  return Line;
}
