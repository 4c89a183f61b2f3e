//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Replaces loads from constant tables by choices among their entries.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_EXPAND_TABLELOOKUPS_H
#define LLVM_LIB_TARGET_BPF_EXPAND_TABLELOOKUPS_H

#include "Expand/TablePlaces.h"

namespace llvm::bpf {
class ExpansionContext;

/// Expands those of \p Loads that may read an address. Returns the functions
/// that have changed.
SmallSetVector<Function *, 4> expandLookups(ArrayRef<LoadInst *> Loads,
                                            TableOrigins Origins,
                                            ExpansionContext &Context);

/// Whether the type of the table has a pointer at \p Place.
bool holdsPointer(const TablePlaces::Place &Place);

} // namespace llvm::bpf

#endif // LLVM_LIB_TARGET_BPF_EXPAND_TABLELOOKUPS_H
