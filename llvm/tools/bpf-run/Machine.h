//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Executes one function of an image, and stops at what the kernel's verifier
// would have refused on the path taken.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TOOLS_BPF_RUN_MACHINE_H
#define LLVM_TOOLS_BPF_RUN_MACHINE_H

#include "Image.h"
#include "llvm/ADT/Twine.h"
#include <array>
#include <optional>

namespace llvm::bpfrun {

struct Limits {
  /// Bytes in each frame.
  uint64_t StackSize;
  uint64_t Instructions;
};

enum class ContextKind { XDP, SocketBuffer };

class Machine {
public:
  Machine(Image &Loaded, Limits Limit, bool Trace)
      : Loaded(Loaded), Mem(Loaded.Mem), Limit(Limit), Trace(Trace) {}

  /// Makes a context around a copy of \p Bytes, and returns its address.
  uint64_t makeContext(ContextKind Kind, ArrayRef<uint8_t> Bytes);

  /// Globals and maps keep their contents from one run to the next.
  Expected<uint64_t> run(const Function &Entry, ArrayRef<uint64_t> Arguments);

  /// Of the last run. A 64-bit load counts once.
  uint64_t getInstructionCount() const { return Executed; }

private:
  /// A register without a value was never written, or clobbered by a call.
  using Register = std::optional<uint64_t>;
  using Registers = std::array<Register, FramePointer + 1>;
  enum Access { Read, Write };

  struct Frame {
    Registers Regs;
    const Region *Code = nullptr;
    ArrayRef<Instruction> Slots;
    /// The slot being executed, and the one to execute next.
    uint64_t Current = 0, Next = 0;
    bool Returned = false;
  };

  struct Stack {
    Region *Bytes;
    /// The offset below which nothing was written.
    size_t Untouched;
  };

  // Machine.cpp
  Register invoke(uint64_t Address, Registers Regs);
  void step();
  void executeAlu(const Instruction &I);
  void executeJump(const Instruction &I);
  void executeCall(const Instruction &I);
  void executeMemory(const Instruction &I);
  void executeAtomic(const Instruction &I);
  void printTrace() const;
  void fault(const Twine &Reason);
  void invalid(const Instruction &I);
  uint64_t get(unsigned Reg);
  void set(unsigned Reg, uint64_t Value);
  uint64_t sourceOf(const Instruction &I);
  uint8_t *bytesAt(uint64_t Address, uint64_t Size, Access Kind);
  uint8_t *scalarAt(uint64_t Address, unsigned Size, Access Kind);
  uint64_t load(uint64_t Address, unsigned Size);
  void store(uint64_t Address, unsigned Size, uint64_t Value);

  // Environment.cpp
  Register loadPacketPointer(uint64_t Address, unsigned Size);
  void executePacketLoad(const Instruction &I);
  uint64_t callHelper(uint64_t Number);
  uint64_t callMapHelper(uint64_t Number);
  uint64_t copyBytes(uint64_t To, uint64_t From, uint32_t Size);
  uint64_t loop();
  uint64_t adjustHead(int32_t Delta);
  bool isInPacket(uint64_t Offset, uint64_t Size) const;

  Image &Loaded;
  Memory &Mem;
  Limits Limit;
  bool Trace;

  Frame Top;
  /// One for each depth reached so far; those from Depth on are dead.
  std::vector<Stack> Stacks;
  unsigned Depth = 0;
  uint64_t Executed = 0;
  std::string Fault;

  ContextKind KindOfContext = ContextKind::XDP;
  Region *Context = nullptr, *Packet = nullptr;
  uint32_t RandomState = 1;
};

} // namespace llvm::bpfrun

#endif // LLVM_TOOLS_BPF_RUN_MACHINE_H
