//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The sections are those that libbpf and cilium/ebpf know.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Symbols.h"
#include "Kernel/ProgramTypes.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/GlobalVariable.h"

using namespace llvm;

bool bpf::isDataSection(StringRef Section) {
  return Section.starts_with(".data") || Section.starts_with(".bss") ||
         Section.starts_with(SettingSection);
}

bool bpf::mayListPrograms(StringRef Section) {
  return Section.contains(".struct_ops") || Section == MapSection;
}

std::string bpf::getArenaSection(unsigned AddressSpace) {
  return ".addr_space." + std::to_string(AddressSpace);
}

bool bpf::isKernelSymbol(const GlobalValue &GV) {
  return GV.isDeclaration() && GV.getSection() == KernelSymbolSection;
}

bool bpf::isMapDefinition(const GlobalValue &GV) {
  return GV.getSection() == MapSection || GV.getSection().starts_with("maps");
}

bool bpf::isOptional(const GlobalValue &GV) {
  // Each named section of data is a map too, and so is an arena. A CO-RE value
  // is a declaration.
  return GV.hasSection() || GV.isDeclaration() || GV.getAddressSpace();
}

bool bpf::isSetting(const GlobalValue &GV) {
  const auto *Variable = dyn_cast<GlobalVariable>(&GV);
  return Variable && !Variable->hasPrivateLinkage() &&
         (Variable->isConstant() ||
          GV.getSection().starts_with(SettingSection));
}

bool bpf::isFrozen(const Value *Address) {
  const auto *Variable =
      isa_and_nonnull<Constant>(Address)
          ? dyn_cast<GlobalVariable>(getUnderlyingObject(Address))
          : nullptr;
  return Variable && Variable->isConstant() && Variable->hasInitializer() &&
         !Variable->hasSection() && !Variable->getAddressSpace();
}

static bool isDeclaredVolatile(const GlobalVariable &Table) {
  SmallVector<DIGlobalVariableExpression *, 1> Descriptions;
  Table.getDebugInfo(Descriptions);
  const DIType *Ty = Descriptions.empty()
                         ? nullptr
                         : Descriptions[0]->getVariable()->getType();
  while (Ty && Ty->getTag() != dwarf::DW_TAG_volatile_type)
    if (const auto *Array = dyn_cast<DICompositeType>(Ty))
      Ty = Array->getBaseType();
    else
      Ty = isa<DIDerivedType>(Ty) ? cast<DIDerivedType>(Ty)->getBaseType()
                                  : nullptr;
  return Ty;
}

bool bpf::hasFixedContents(const GlobalVariable &GV) {
  return GV.isConstant() && GV.hasDefinitiveInitializer() &&
         !isDeclaredVolatile(GV);
}

bool bpf::isWalkedWithCaller(const Function &F) {
  return F.hasLocalLinkage() ||
         (!F.use_empty() && (!F.getSubprogram() || F.hasHiddenVisibility()));
}

bool bpf::mayHaveResultRange(const Function &F) {
  std::optional<ProgramKind> Kind = getProgramKind(F.getSection());
  // The kernel's types tell what a security hook may return.
  return Kind && (Kind->Type == ProgramType::Lsm ||
                  getReturnRange(*Kind, NewestKernel));
}

bool bpf::hasCheckedResult(const Function &F) {
  if (!F.getReturnType()->isIntegerTy(32))
    return false;
  if (!F.hasSection())
    return F.hasAddressTaken(nullptr, /*IgnoreCallbackUses=*/false,
                             /*IgnoreAssumeLikeCalls=*/true,
                             /*IgnoreLLVMUsed=*/true);
  std::optional<ProgramKind> Kind = guessProgramKind(F.getSection());
  std::optional<ReturnRange> Range =
      Kind ? getReturnRange(*Kind, NewestKernel) : std::nullopt;
  return Range && !Range->Is32Bit;
}
