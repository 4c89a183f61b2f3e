//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the kernel's verifier will take an address to be. The rules for an
// access depend on that, and IR does not record it.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_ANALYSIS_POINTERKIND_H
#define LLVM_LIB_TARGET_BPF_ANALYSIS_POINTERKIND_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Alignment.h"
#include <optional>

namespace llvm {
class Argument;
class DataLayout;
class LoadInst;
class Value;

namespace bpf {

enum class PointerKind {
  Context,
  Stack,
  Packet,
  /// A global variable, or what a lookup in a map returns.
  MapValue,
  /// Other plain bytes, such as a ring buffer's record.
  Memory,
  /// A kernel object that BTF describes.
  Kernel,
  /// A socket, whose fields the verifier translates as it does the context's.
  Socket,
  Arena,
  /// No pointer at all.
  Scalar,
  Unknown,
};

/// The kinds that an address may have, over all paths. It is empty for a
/// scalar, and a scalar such as null adds nothing to it.
class PointerKindSet {
public:
  PointerKindSet() = default;
  PointerKindSet(std::initializer_list<PointerKind> Kinds) {
    for (PointerKind Kind : Kinds)
      Bits |= 1u << unsigned(Kind);
  }
  static PointerKindSet all() {
    return PointerKindSet((1u << unsigned(PointerKind::Scalar)) - 1);
  }

  bool contains(PointerKind Kind) const { return overlaps({Kind}); }
  bool overlaps(PointerKindSet Other) const { return Bits & Other.Bits; }
  bool empty() const { return !Bits; }
  PointerKindSet without(PointerKindSet Other) const {
    return PointerKindSet(Bits & ~Other.Bits);
  }
  void operator|=(PointerKindSet Other) { Bits |= Other.Bits; }
  bool operator==(PointerKindSet Other) const { return Bits == Other.Bits; }

  /// The only member, Scalar if there is none, and Unknown if several.
  PointerKind getKind() const;

private:
  explicit PointerKindSet(unsigned Bits) : Bits(Bits) {}
  unsigned Bits = 0;
};

/// The memory that is the program's own.
inline PointerKindSet getOwnKinds() {
  return {PointerKind::Stack, PointerKind::MapValue, PointerKind::Memory};
}

/// Answers for any value that is used as an address, and remembers. It must
/// not outlive a value that it was asked about. A null Value is Unknown.
class PointerKinds {
public:
  PointerKindSet getPossibleKinds(const Value *Address);

  PointerKind getKind(const Value *Address) {
    return getPossibleKinds(Address).getKind();
  }
  bool mayBeContext(const Value *Address) {
    return getPossibleKinds(Address).contains(PointerKind::Context);
  }

  /// Whether one instruction can surely serve both addresses: they are of one
  /// kind, or both of kinds whose accesses the verifier does not rewrite.
  bool canShareAccess(const Value *A, const Value *B);

  /// Whether \p Address may come from a parameter that is the context, or from
  /// a socket. Only the access itself may add an offset to those.
  bool mayNeedFixedOffset(const Value *Address);

private:
  PointerKindSet getKindsOfOrigin(const Value *Origin);
  bool haveOneSource(const Value *A, const Value *B);

  DenseMap<const Value *, PointerKindSet> Cache;
  unsigned Depth = 0;
};

/// The kinds whose accesses the verifier rewrites, so that an instruction that
/// meets one of them must meet no other kind.
inline PointerKindSet getRewrittenKinds() {
  return {PointerKind::Context, PointerKind::Kernel, PointerKind::Socket,
          PointerKind::Arena};
}

/// The alignment that the verifier will find \p Address to have, at most 8.
/// It is 1 for anything but the stack, map values and ring buffer records.
Align getVerifiedAlignment(const Value *Address, const DataLayout &DL);

/// Whether only functions of the kernel supply \p Address. The verifier never
/// takes that for the stack, even if it points there.
bool isFromKernel(const Value *Address);

/// Whether \p V, if it is a pointer at all, is one that the verifier follows by
/// the kernel's types: a tracing program's argument, or a field of such.
bool isKernelObject(const Value *V, unsigned Depth = 0);

/// Whether \p Load surely reads a context's pointer to the packet or its end.
bool loadsPacketPointer(const LoadInst &Load);

/// Appends what each caller passes for \p Arg. Returns false, and appends
/// nothing, unless the verifier enters the function from those calls alone.
bool findPassedValues(const Argument &Arg,
                      SmallVectorImpl<const Value *> &Values);

/// Appends the values that \p Address is derived from by adding offsets,
/// choosing and passing to static functions. Returns false if they are too
/// many to find.
bool findOrigins(const Value *Address, SmallVectorImpl<const Value *> &Origins);

} // namespace bpf
} // namespace llvm

#endif // LLVM_LIB_TARGET_BPF_ANALYSIS_POINTERKIND_H
