//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The other ways in which a function can be compiled. Each costs something, so
// it is used only after the model of the verifier has rejected a program.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_SUPPORT_REMEDIES_H
#define LLVM_LIB_TARGET_BPF_SUPPORT_REMEDIES_H

#include "llvm/ADT/BitmaskEnum.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class Function;

namespace bpf {
LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

enum class Remedy : unsigned {
  None = 0,
  /// The shorter arm of each branch comes first, so that few are open at once.
  ShortArmsFirst = 1 << 0,
  /// Static functions, and the callbacks of bpf_loop().
  Inline = 1 << 1,
  InlineGlobals = 1 << 2,
  /// Each access is checked anew, in the form that the verifier follows best.
  /// This and most of the rest need Inline.
  CheckAccesses = 1 << 3,
  CheckResult = 1 << 4,
  /// The outermost loops become callbacks, or all do.
  OuterCallbacks = 1 << 5,
  InnerCallbacks = 1 << 6,
  /// The verifier forgets what the source's own callbacks change.
  ForgetCallbackState = 1 << 7,
  /// Arrays on the stack start as zeros, for kernels that cannot tell which of
  /// their bytes were written.
  ClearArrays = 1 << 8,
  /// Each loop gets a counter, by which the verifier sees it end.
  CountRounds = 1 << 9,
  /// The verifier forgets numbers where paths meet, so that it sees one path.
  /// This needs CountRounds.
  ForgetAtJoins = 1 << 10,
  /// Each value is computed when it is first needed, which saves spills.
  ComputeLate = 1 << 11,
  /// In place of a callback, which takes stack, a loop gets a `may_goto`.
  MayGoto = 1 << 12,
  /// A number is put together from its bytes with `or`. An old verifier then
  /// forgets its bounds, and takes one round of a loop for the next.
  KeepOr = 1 << 13,
  /// The search for a layout of blocks takes many more walks, or follows no
  /// values. Its estimates err too much for either to be safe unchecked.
  SearchLonger = 1 << 14,
  IgnoreValues = 1 << 15,
  /// Inlines only those global functions whose signatures old kernels refuse.
  InlineUnfitGlobals = 1 << 16,
  /// The search for a layout starts from the order that the optimizer left.
  KeepOrder = 1 << 17,
  /// The verifier is not made to forget positions in buffers, or which
  /// comparisons went into a sum.
  ForgetNothing = 1 << 18,
  /// It also forgets the variables of loops that are only tested, and the terms
  /// of small sums.
  ForgetMore = 1 << 19,
  LLVM_MARK_AS_BITMASK_ENUM(ForgetMore)
};

Remedy getPrescription(const Function &F);
bool needs(const Function &F, Remedy Wanted);
/// \p Section is that of the program that \p F serves, or one of its type.
void prescribe(Function &F, Remedy More, StringRef Section);
StringRef getSectionOfProgram(const Function &F);

/// Whether \p F will be compiled again if the verifier would reject it.
bool mayGetRemedy(const Function &F);
void noteBeyondRemedy(Function &F);

/// Whether the source's own checks were shown to keep all accesses in bounds.
void noteProved(Function &F);
bool isProved(const Function &F);

/// Whether the verifier is made to forget something that ForgetNothing keeps.
void noteForgetful(Function &F);
bool isForgetful(const Function &F);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_SUPPORT_REMEDIES_H
