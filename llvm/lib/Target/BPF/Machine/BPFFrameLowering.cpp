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
/// Returns the size of the frame, which has \p Size bytes before them.
static uint64_t pack(const MachineFrameInfo &Frame,
                     MutableArrayRef<int> Objects, bool SpillsLast,
                     uint64_t Size = 0) {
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

/// x86-64 reaches this far with one byte of displacement, and else takes four.
static constexpr uint64_t NearBytes = 128;

/// Puts first the objects that are used most for their size. Returns the size
/// of the frame.
static uint64_t packBusiestFirst(const MachineFunction &MF,
                                 MutableArrayRef<int> Objects) {
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  SmallVector<int64_t> Uses(Frame.getObjectIndexEnd());
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB)
      for (const MachineOperand &MO : MI.operands())
        if (MO.isFI() && MO.getIndex() >= 0 && !MI.isMetaInstruction())
          ++Uses[MO.getIndex()];
  auto GetSize = [&](int FI) {
    return std::max<int64_t>(Frame.getObjectSize(FI), 1);
  };
  sort(Objects, [&](int A, int B) {
    return std::pair(Uses[B] * GetSize(A), A) <
           std::pair(Uses[A] * GetSize(B), B);
  });

  size_t NumNear = 0;
  uint64_t Taken = 0;
  for (int &FI : Objects)
    if (Taken + GetSize(FI) <= NearBytes) {
      Taken += GetSize(FI);
      std::rotate(&Objects[NumNear++], &FI, &FI + 1);
    }
  return pack(Frame, Objects.drop_front(NumNear), /*SpillsLast=*/false,
              pack(Frame, Objects.take_front(NumNear), /*SpillsLast=*/false));
}

void BPFFrameLowering::orderFrameObjects(const MachineFunction &MF,
                                         SmallVectorImpl<int> &Objects) const {
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  uint64_t Size = 0;
  for (int FI : Objects)
    Size = addObject(Frame, Size, FI);
  Size = alignTo(Size, getStackAlign());
  // Source order is what people expect in a verifier log. It is given up only
  // for a smaller frame, or smaller machine code.
  SmallVector<int> Packed(Objects.begin(), Objects.end());
  const auto &Info = *MF.getInfo<BPFMachineFunctionInfo>();
  bool IsOver = Size > bpf::getStackLimit();
  bool SpillsLast = Info.WantsSpillsLast && !Info.IsStackShort && !IsOver;
  uint64_t PackedSize =
      alignTo(pack(Frame, Packed, SpillsLast), getStackAlign());
  if (PackedSize < Size || IsOver)
    Objects = Packed;
  if (Size > NearBytes && !Info.WantsSpillsLast &&
      packBusiestFirst(MF, Packed) <= std::min(Size, PackedSize))
    Objects = Packed;
}
