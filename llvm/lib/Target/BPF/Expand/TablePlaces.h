//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds the places in constant tables to which an address may point.
//
// A place is known by its position: what its address would be if the tables lay
// far apart, from zero on. Unlike an address, that can be compared and switched
// on.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_EXPAND_TABLEPLACES_H
#define LLVM_LIB_TARGET_BPF_EXPAND_TABLEPLACES_H

#include "Support/NumberSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"

namespace llvm {
class IRBuilderBase;
class LazyValueInfo;

namespace bpf {

/// Larger tables are left alone; each entry costs three instructions.
constexpr uint64_t MaxTableSize = 1 << 16;

using TableSet = SmallSetVector<GlobalVariable *, 8>;

/// What an address may be computed from, besides constant tables.
struct TableOrigins {
  TableSet NeverWritten;
  /// Whether anything else is allowed too, as memory that holds real pointers.
  bool AllowsOtherMemory = false;
  /// The pointers that each load may yield, once it is a choice among them.
  DenseMap<Value *, SmallSetVector<Constant *, 4>> Loaded{0};
};

class TablePlaces {
public:
  /// Fails unless \p Address points into constants, or comes from \p Origins.
  static std::optional<TablePlaces> trace(Value *Address, const DataLayout &DL,
                                          const TableOrigins &Origins);

  struct Place {
    GlobalVariable *Table;
    uint64_t Offset, Position;
  };
  struct Reach {
    /// In the order of their positions.
    SmallVector<Place> Places;
    bool MayBeOutside = true;
  };
  /// The places from which \p Load may read, as far as ranges tell.
  Reach getReach(LoadInst &Load, LazyValueInfo &Ranges) const;
  /// Those that the stride allows, for \p Size bytes that lie \p Displacement
  /// behind the address.
  SmallVector<Place> getAllPlaces(uint64_t Size, uint64_t Displacement) const;

  /// Computes the position of \p Address, which is what has become of the one
  /// that was traced.
  Value *emitPosition(Value *Address) const;

  /// Whether the address is computed from the result of \p Load.
  bool dependsOn(LoadInst &Load) const { return Seen.contains(&Load); }
  bool mayBeInOtherMemory() const { return !OtherMemory.empty(); }
  Value *emitIsInOtherMemory(IRBuilderBase &B, Value *Position) const;

private:
  using PositionSet = NumberSetVector<uint64_t>;

  TablePlaces(const DataLayout &DL, const TableOrigins &Origins)
      : DL(&DL), Origins(&Origins) {}
  bool trace(Value *Address, int64_t Offset);
  uint64_t getPosition(Constant *Address) const;
  bool list(Value *Address, Instruction *At, LazyValueInfo &Ranges,
            PositionSet &Found, unsigned &Budget) const;
  Value *emitPosition(Value *Address,
                      DenseMap<Value *, Value *> &Positions) const;

  const DataLayout *DL;
  const TableOrigins *Origins;
  SmallPtrSet<Value *, 2> OtherMemory;
  /// Each table, with one offset into it. The others differ from that by a
  /// multiple of the stride.
  SmallMapVector<GlobalVariable *, int64_t, 4> Tables;
  uint64_t Stride = 0;
  DenseMap<Value *, int64_t> Seen;
};

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_EXPAND_TABLEPLACES_H
