//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Resolves undefined symbols: the kernel's functions and variables in `.ksyms`,
// and the facts about it in `.kconfig`.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Kfuncs.h"
#include "Kernel/Symbols.h"
#include "Loader/Data.h"
#include "Loader/TypeComparison.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::loader;
using model::Reference;
using model::Types;

/// No option of a kernel comes near this, and the map is held in memory.
constexpr uint64_t MaxConfigurationSize = 1 << 20;

static Reference absent(Context &Ctx, const ElfFile::Symbol &S,
                        const Twine &Reason) {
  if (!S.IsWeak)
    Ctx.refuse(Reason);
  return {Reference::Poison, 0, 0, S.Name.str()};
}

static Reference resolveKfunc(Context &Ctx, const ElfFile::Symbol &S,
                              uint32_t Declaration) {
  StringRef Name = model::dropFlavour(S.Name);
  Reference Result = {Reference::Kfunc, 0, 0, Name.str(), Declaration};
  const Types *Kernel = Ctx.Given.KernelTypes;
  if (!Kernel) {
    Result.MayBeAbsent = S.IsWeak;
    return Result;
  }
  Result.KernelType = Kernel->find(Name, BTF::BTF_KIND_FUNC);
  if (!Result.KernelType) {
    // It may be a module's.
    if (!S.IsWeak)
      return Result;
    return absent(Ctx, S, "the kernel has no function '" + Name + "'");
  }
  if (!TypeComparison(Ctx.Own, *Kernel)
           .areCompatible(Ctx.Own[Declaration].Referent,
                          (*Kernel)[Result.KernelType].Referent))
    return absent(Ctx, S,
                  "the kernel's function '" + Name + "' has another prototype");
  return Result;
}

static Reference resolveVariable(Context &Ctx, const ElfFile::Symbol &S,
                                 uint32_t Declaration) {
  uint32_t Type = Ctx.Own[Declaration].Referent;
  // Without a type, the address is a mere number from /proc/kallsyms.
  if (Ctx.Own.stripped(Type).isVoid())
    return {Reference::LoaderConstant, 0, 0, S.Name.str()};
  Reference Result = {Reference::KernelVariable, 0, 0, S.Name.str(),
                      Declaration};
  const Types *Kernel = Ctx.Given.KernelTypes;
  if (!Kernel) {
    Result.MayBeAbsent = S.IsWeak;
    return Result;
  }
  Result.KernelType = Kernel->find(S.Name, BTF::BTF_KIND_VAR);
  if (!Result.KernelType)
    return absent(Ctx, S, "the kernel has no variable '" + S.Name + "'");
  if (!TypeComparison(Ctx.Own, *Kernel)
           .areCompatible(Type, (*Kernel)[Result.KernelType].Referent))
    Ctx.refuse("the kernel's variable '" + S.Name + "' has another type");
  return Result;
}

static bool hasHelper(const Types &Kernel, StringRef Name) {
  return any_of(Kernel[Kernel.find("bpf_func_id", BTF::BTF_KIND_ENUM)].Members,
                [&](const Types::Member &M) { return M.Name == Name; });
}

static bool hasSyscallWrappers(const Types &Kernel) {
  return any_of(ArrayRef<StringRef>{"x64", "ia32", "arm64", "s390x", "riscv"},
                [&](StringRef Machine) {
                  return Kernel.find(("__" + Machine + "_sys_bpf").str(),
                                     BTF::BTF_KIND_FUNC);
                });
}

/// The values that a loader finds out by itself.
static std::optional<uint64_t> probe(StringRef Name, KernelVersion Version,
                                     const Types &Kernel) {
  // A version stands for its latest stable update.
  if (Name == "LINUX_KERNEL_VERSION")
    return Version.getMajor() << 16 | Version.getMinor() << 8 | UINT8_MAX;
  if (Name == "LINUX_HAS_BPF_COOKIE")
    return hasHelper(Kernel, "BPF_FUNC_get_attach_cookie");
  if (Name == "LINUX_HAS_SYSCALL_WRAPPER")
    return hasSyscallWrappers(Kernel);
  return std::nullopt;
}

static Error fillOption(Context &Ctx, model::MapDefinition &Map,
                        const Variable &V, bool IsWeak) {
  bool IsProbed = V.Name.starts_with("LINUX_");
  if (!IsProbed && !V.Name.starts_with("CONFIG_"))
    Ctx.refuse("'" + V.Name +
               "' is in .kconfig, but starts with neither CONFIG_ nor LINUX_");
  if (!IsProbed || !Ctx.Given.KernelTypes)
    return applySettings(Ctx, Map, V, /*IsOpen=*/true);

  if (auto Value = probe(V.Name, Ctx.Given.Kernel, *Ctx.Given.KernelTypes))
    writeNumber(Map, V, *Value, Ctx.File.Order);
  else if (!IsWeak && !Ctx.Given.Settings.contains(V.Name))
    Ctx.refuse("a loader knows no value for '" + V.Name + "'");
  return applySettings(Ctx, Map, V, /*IsOpen=*/false);
}

/// \p Options are symbols with their declarations.
static Error
makeConfiguration(Context &Ctx,
                  ArrayRef<std::pair<unsigned, uint32_t>> Options) {
  SmallVector<Variable> Variables;
  uint64_t End = 0;
  for (auto [Symbol, Declaration] : Options) {
    StringRef Name = Ctx.Own[Declaration].Name;
    uint32_t Type = Ctx.Own[Declaration].Referent;
    uint64_t Size = Ctx.Own.getSize(Type).value_or(0);
    uint64_t Offset = alignTo(End, sizeof(uint64_t));
    if (!Size || Offset + Size > MaxConfigurationSize) {
      Ctx.refuse("'" + Name + "' in .kconfig has no usable size");
      Size = 0;
    }
    Variables.push_back({Name, Type, uint32_t(Offset), uint32_t(Size)});
    Ctx.Externs[Symbol] = {Reference::MapValue, unsigned(Ctx.Maps.size()),
                           int64_t(Offset)};
    End = Offset + Size;
  }
  model::MapDefinition &Map = Ctx.Maps.emplace_back(
      makeDataMap(ConfigurationSection, End, /*IsReadOnly=*/true));
  for (auto [V, Option] : zip_equal(Variables, Options))
    if (Error Failure =
            fillOption(Ctx, Map, V, Ctx.File.Symbols[Option.first].IsWeak))
      return Failure;
  return Error::success();
}

static StringMap<uint32_t> getDeclarations(const Context &Ctx,
                                           StringRef Section) {
  StringMap<uint32_t> Found;
  for (const Types::Member &Listed : Ctx.getVariables(Section))
    Found[Listed.Name] = Listed.Type;
  return Found;
}

Error loader::resolveExterns(Context &Ctx) {
  StringMap<uint32_t> InKernel = getDeclarations(Ctx, ".ksyms"),
                      InConfiguration =
                          getDeclarations(Ctx, ConfigurationSection);
  SmallVector<std::pair<unsigned, uint32_t>> Options;
  for (auto [Index, S] : enumerate(Ctx.File.Symbols)) {
    if (!S.IsUndefined || S.Name.empty())
      continue;
    if (uint32_t Id = InKernel.lookup(S.Name))
      Ctx.Externs[Index] = Ctx.Own[Id].Kind == BTF::BTF_KIND_FUNC
                               ? resolveKfunc(Ctx, S, Id)
                               : resolveVariable(Ctx, S, Id);
    else if (uint32_t Id = InConfiguration.lookup(S.Name))
      Options.emplace_back(Index, Id);
    else
      Ctx.Externs[Index] = {Reference::Undefined, 0, 0, S.Name.str(),
                            Ctx.Own.find(S.Name, BTF::BTF_KIND_FUNC)};
  }
  return Options.empty() ? Error::success() : makeConfiguration(Ctx, Options);
}
