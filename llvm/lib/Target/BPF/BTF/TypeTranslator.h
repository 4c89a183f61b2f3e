//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Turns debug info into nodes of the type graph, one node at a time. It makes
// only what the kernel accepts: a type that BTF cannot express becomes an array
// of as many bytes, and a member that it cannot place is left out.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_BTF_TYPETRANSLATOR_H
#define LLVM_LIB_TARGET_BPF_BTF_TYPETRANSLATOR_H

#include "BTF/BTFType.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/Allocator.h"

namespace llvm::bpf {

class TypeTranslator {
public:
  BTFType *create(BTF::TypeKinds Kind, StringRef Name = "",
                  BTFType *Target = nullptr);

  /// Returns the node of \p Ty, which may be pending.
  BTFType *get(const DIType *Ty);
  /// Likewise where a value is stored, which needs a type with a size. If
  /// \p Ty has none, \p Bytes bytes stand in for it.
  BTFType *getSized(const DIType *Ty, uint64_t Bytes = 0);
  BTFType *getUnsigned(uint64_t Bytes);
  BTFType *getVoidPointer();
  BTFType *createBytes(uint64_t Bytes);
  /// Returns a new prototype whose parameters have no names.
  BTFType *createPrototype(const DISubroutineType &Ty);

  /// Fills in a pending node.
  void define(BTFType &Node);
  /// Fills in a pending struct or union as a forward declaration.
  void declare(BTFType &Node);

  /// Attaches the `btf_decl_tag`s among \p Annotations to \p Node, or to its
  /// member or parameter \p Component.
  void addDeclTags(BTFType &Node, DINodeArray Annotations, int Component = -1);

  /// The size that the kernel will work out for getSized(Ty), in bytes.
  static uint64_t getSize(const DIType *Ty);
  /// Whether \p Ty is a struct or union that a declaration can stand in for.
  static bool isNamedRecord(const DIType *Ty);

private:
  void defineBasic(BTFType &Node, const DIBasicType &Ty);
  void defineDerived(BTFType &Node, const DIDerivedType &Ty);
  void defineEnum(BTFType &Node, const DICompositeType &Ty);
  void defineArray(BTFType &Node, const DICompositeType &Ty);
  void definePrototype(BTFType &Node, const DISubroutineType &Ty);
  void defineBytes(BTFType &Node, uint64_t Bytes);
  void makeArray(BTFType &Node, BTFType *Element, uint64_t Count);

  // In Records.cpp.
  void defineRecord(BTFType &Node, const DICompositeType &Ty, uint64_t Bytes);
  std::optional<BTFEntry> translateMember(const DINode *Element,
                                          const BTFType &Record);

  SpecificBumpPtrAllocator<BTFType> Allocator;
  DenseMap<const DIType *, BTFType *> Nodes;
  SmallDenseMap<uint64_t, BTFType *> UnsignedTypes;
  BTFType *IndexType = nullptr;
  BTFType *VoidPointer = nullptr;
};

/// Looks through typedefs and qualifiers.
const DIType *getUnderlyingType(const DIType *Ty);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_BTF_TYPETRANSLATOR_H
