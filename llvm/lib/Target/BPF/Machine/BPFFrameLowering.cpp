//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The stack frame.
//
//===----------------------------------------------------------------------===//

#include "Machine/BPFFrameLowering.h"
#include "MCTargetDesc/BPFMCTargetDesc.h"
#include "Machine/BPFMachineFunctionInfo.h"
#include "Support/Options.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"

using namespace llvm;

// r10 is aligned to 8. A larger alignment is kept relative to it, which is all
// that a program can observe.
BPFFrameLowering::BPFFrameLowering()
    : TargetFrameLowering(StackGrowsDown, Align(8), /*LAO=*/0, Align(8)) {}

StackOffset BPFFrameLowering::getFrameIndexReference(const MachineFunction &MF,
                                                     int FI,
                                                     Register &FrameReg) const {
  FrameReg = BPF::R10;
  return StackOffset::getFixed(MF.getFrameInfo().getObjectOffset(FI));
}

/// The size of a frame of \p Size bytes once the object \p FI has been added.
static uint64_t addObject(const MachineFrameInfo &Frame, uint64_t Size,
                          int FI) {
  return alignTo(Size + Frame.getObjectSize(FI), Frame.getObjectAlign(FI));
}

/// Takes next the object that needs the least padding, the most aligned first.
/// Returns the size of the frame.
static uint64_t pack(const MachineFrameInfo &Frame,
                     MutableArrayRef<int> Objects, bool SpillsLast) {
  uint64_t Size = 0;
  auto GetCost = [&](int FI) {
    return std::tuple(SpillsLast && Frame.isSpillSlotObjectIndex(FI),
                      addObject(Frame, Size, FI) - Frame.getObjectSize(FI),
                      -int64_t(Frame.getObjectAlign(FI).value()), FI);
  };
  for (; !Objects.empty(); Objects = Objects.drop_front()) {
    std::swap(Objects.front(), *min_element(Objects, [&](int A, int B) {
                return GetCost(A) < GetCost(B);
              }));
    Size = addObject(Frame, Size, Objects.front());
  }
  return Size;
}

void BPFFrameLowering::orderFrameObjects(const MachineFunction &MF,
                                         SmallVectorImpl<int> &Objects) const {
  // The kernel rounds each frame up to this, or to twice this.
  constexpr uint64_t Granule = 16;
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  uint64_t Size = 0;
  for (int FI : Objects)
    Size = addObject(Frame, Size, FI);
  // Source order is what people expect in a verifier log. It is given up only
  // where its padding counts against the kernel's limits.
  SmallVector<int> Packed(Objects.begin(), Objects.end());
  const auto &Info = *MF.getInfo<BPFMachineFunctionInfo>();
  bool IsOver = Size > bpf::getStackLimit();
  uint64_t PackedSize = pack(
      Frame, Packed, Info.WantsSpillsLast && !Info.IsStackShort && !IsOver);
  if (alignTo(PackedSize, Granule) < alignTo(Size, Granule) || IsOver)
    Objects = Packed;
}
