//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A field as a relocation names it: a root type and the steps from there. A
// path grows by one access call at a time, for as long as the loader could
// follow it.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_CORE_FIELDPATH_H
#define LLVM_LIB_TARGET_BPF_CORE_FIELDPATH_H

#include "CORE/DebugTypes.h"
#include "CORE/Relocation.h"
#include "llvm/Support/Error.h"

namespace llvm {
class DIDerivedType;

namespace bpf {
class AccessCall;

class FieldPath {
public:
  /// Returns the path that ends with \p Step. It continues \p Previous, the
  /// path to the step's base, if there is one and the types agree. Returns
  /// nothing if the step is one that no relocation can express.
  static Expected<std::optional<FieldPath>>
  create(AccessCall &Step, const FieldPath *Previous, RecordNames &Names);

  /// The pointer that the path starts from.
  Value *getBase() const;
  DIType *getRoot() const { return Root; }
  std::string getAccessString() const;
  const TypeShape &getType() const { return Shape; }
  /// The field, if it is a bit-field.
  const DIDerivedType *getBitField() const { return BitField; }

  /// Returns this path with the window for a bit-field that the loader would
  /// choose for the local layout.
  FieldPath withLoadersWindow() const;

  /// Returns the relocation that asks \p Kind, which is one of the field kinds.
  Expected<Relocation> relocate(BTF::PatchableRelocKind Kind) const;

  /// A relocation has no negative index, so p[-2].x is relocated as p->x. This
  /// returns the offset to subtract from that, if there is one.
  std::optional<Relocation> getBackwardOffset() const;

private:
  /// The bytes that are loaded to get at a bit-field.
  struct Window {
    /// From the base.
    uint64_t Offset;
    uint64_t Size;
  };

  FieldPath(AccessCall &First, DIType *Root, const TypeShape &Shape);

  Error appendMember(AccessCall &Step);
  bool appendSubscript(int64_t Index);

  uint64_t getRootSize() const;
  uint64_t getOffsetFromBase() const;
  Expected<Window> findWindow() const;
  Expected<uint64_t> computeValue(BTF::PatchableRelocKind Kind) const;
  Expected<uint64_t> computeBitFieldValue(BTF::PatchableRelocKind Kind) const;

  AccessCall *First;
  AccessCall *Last;
  DIType *Root;
  /// The index that is applied to the base, in units of the root.
  int64_t RootIndex = 0;
  SmallVector<uint64_t, 4> Indices;
  /// In bytes from the start of the root; for a bit-field, to its record.
  uint64_t Offset = 0;
  TypeShape Shape;
  const DIDerivedType *BitField = nullptr;
  bool IsLastMember = false;
  bool HasLoadersWindow = false;
};

/// If \p Field is the offset of an array of numbers, or of an element of one,
/// returns that of the element which starts \p Bytes further on.
/// \p ElementSize is the kernel's, or zero if that is not known.
std::optional<Relocation> findElement(const Relocation &Field, int64_t Bytes,
                                      unsigned ElementSize);

bool isOfBitField(const Relocation &Field);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_CORE_FIELDPATH_H
