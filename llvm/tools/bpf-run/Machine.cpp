//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The meaning of each instruction.
//
//===----------------------------------------------------------------------===//

#include "Machine.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace llvm::bpfrun;

/// More than the kernel's eight, which unoptimised test programs exceed.
static constexpr unsigned MaxDepth = 256;
/// What a fresh frame holds. Reading it is no fault: padding gets copied.
static constexpr uint8_t StackJunk = 0xa5;

void Machine::fault(const Twine &Reason) {
  if (!Fault.empty())
    return;
  Fault = Reason.str();
  if (Top.Code)
    Fault +=
        (" (instruction " + Twine(Top.Current) + " of " + Top.Code->Name + ")")
            .str();
}

void Machine::invalid(const Instruction &I) {
  fault("invalid instruction with opcode 0x" + Twine::utohexstr(I.Opcode));
}

uint64_t Machine::get(unsigned Reg) {
  if (Reg <= FramePointer && Top.Regs[Reg])
    return *Top.Regs[Reg];
  fault("read of r" + Twine(Reg) + ", which holds no value");
  return 0;
}

void Machine::set(unsigned Reg, uint64_t Value) {
  if (Reg >= FramePointer)
    return fault("write to r" + Twine(Reg));
  Top.Regs[Reg] = Value;
}

uint64_t Machine::sourceOf(const Instruction &I) {
  return I.hasRegisterSource() ? get(I.Src) : int64_t(I.Imm);
}

uint8_t *Machine::bytesAt(uint64_t Address, uint64_t Size, Access Kind) {
  auto Refuse = [&](const Twine &Where) {
    fault((Kind == Read ? "read of " : "write of ") + Twine(Size) + " bytes " +
          Where);
    return nullptr;
  };
  Region *R = Mem.regionAt(Address);
  if (!R || R->RegionKind == Region::Code || R->RegionKind == Region::Map)
    return Refuse("at 0x" + Twine::utohexstr(Address) + ", in no object");
  uint64_t Offset = Address - R->Address;
  if (Offset > R->Bytes.size() || Size > R->Bytes.size() - Offset) {
    uint64_t Origin = R->RegionKind == Region::Stack ? R->end() : R->Address;
    return Refuse("at offset " + Twine(int64_t(Address - Origin)) +
                  ", outside " + R->Name);
  }
  if (Kind == Write && R->RegionKind == Region::Constant)
    return Refuse("to read-only " + R->Name);

  if (R->RegionKind == Region::Stack) {
    auto Live = reverse(MutableArrayRef(Stacks).take_front(Depth));
    auto Owner = find_if(Live, [&](const Stack &S) { return S.Bytes == R; });
    if (Owner == Live.end())
      return Refuse("in the frame of a function that has returned");
    Owner->Untouched = std::min<size_t>(Owner->Untouched, Offset);
  }
  return R->Bytes.data() + Offset;
}

uint8_t *Machine::scalarAt(uint64_t Address, unsigned Size, Access Kind) {
  uint8_t *Bytes = bytesAt(Address, Size, Kind);
  if (Bytes && Address % Size &&
      Mem.regionAt(Address)->RegionKind == Region::Stack)
    fault("misaligned stack access of " + Twine(Size) + " bytes");
  return Bytes;
}

uint64_t Machine::load(uint64_t Address, unsigned Size) {
  if (Register Pointer = loadPacketPointer(Address, Size))
    return *Pointer;
  const uint8_t *Bytes = scalarAt(Address, Size, Read);
  return Bytes ? Mem.decode(Bytes, Size) : 0;
}

void Machine::store(uint64_t Address, unsigned Size, uint64_t Value) {
  if (uint8_t *Bytes = scalarAt(Address, Size, Write))
    Mem.encode(Bytes, Size, Value);
}

/// The result of a binary operation on \p Bits bits, before it is cut to them.
static std::optional<uint64_t> calculate(AluOp Op, bool Signed, unsigned Bits,
                                         uint64_t A, uint64_t B) {
  int64_t SignedA = SignExtend64(A, Bits), SignedB = SignExtend64(B, Bits);
  switch (Op) {
  case AluOp::Add:
    return A + B;
  case AluOp::Sub:
    return A - B;
  case AluOp::Mul:
    return A * B;
  case AluOp::Or:
    return A | B;
  case AluOp::And:
    return A & B;
  case AluOp::Xor:
    return A ^ B;
  case AluOp::Lsh:
    return A << B % Bits;
  case AluOp::Rsh:
    return A >> B % Bits;
  case AluOp::Arsh:
    return SignedA >> B % Bits;
  case AluOp::Div:
    if (!B)
      return 0;
    if (!Signed)
      return A / B;
    return SignedB == -1 ? -A : SignedA / SignedB;
  case AluOp::Mod:
    if (!B)
      return A;
    if (!Signed)
      return A % B;
    return SignedB == -1 ? 0 : SignedA % SignedB;
  default:
    return std::nullopt;
  }
}

void Machine::executeAlu(const Instruction &I) {
  unsigned Bits = I.getClass() == Class::ALU64 ? 64 : 32;
  uint64_t Mask = maskTrailingOnes<uint64_t>(Bits);
  AluOp Op = I.getAluOp();

  if (Op == AluOp::End) {
    if (!is_contained({16, 32, 64}, I.Imm) ||
        (Bits == 64 && I.hasRegisterSource()))
      return invalid(I);
    // In the 32-bit class the source bit names the order to convert to.
    bool Swap = Bits == 64 || I.hasRegisterSource() != Mem.isBigEndian();
    uint64_t Value = get(I.Dst) & maskTrailingOnes<uint64_t>(I.Imm);
    return set(I.Dst, Swap ? byteswap(Value) >> (64 - I.Imm) : Value);
  }
  if (Op == AluOp::Neg)
    return I.hasRegisterSource() ? invalid(I) : set(I.Dst, -get(I.Dst) & Mask);

  uint64_t Source = sourceOf(I) & Mask;
  if (Op == AluOp::Mov) {
    // Offset 1 is a cast between address spaces, which are all one here.
    if (I.Offset == 0 || (I.Offset == 1 && Bits == 64))
      return set(I.Dst, Source);
    if (!I.hasRegisterSource() || !is_contained({8, 16, 32}, I.Offset) ||
        unsigned(I.Offset) == Bits)
      return invalid(I);
    return set(I.Dst, SignExtend64(Source, I.Offset) & Mask);
  }

  bool Divides = Op == AluOp::Div || Op == AluOp::Mod;
  bool Shifts = Op == AluOp::Lsh || Op == AluOp::Rsh || Op == AluOp::Arsh;
  if (!I.hasRegisterSource() && Divides && !Source)
    return fault("division by the constant 0");
  if (!I.hasRegisterSource() && Shifts && Source >= Bits)
    return fault("shift by the constant " + Twine(I.Imm));
  std::optional<uint64_t> Result =
      calculate(Op, I.Offset, Bits, get(I.Dst) & Mask, Source);
  if (!Result || (I.Offset && !(Divides && I.Offset == 1)))
    return invalid(I);
  set(I.Dst, *Result & Mask);
}

/// Sign extension keeps both orders, so 32-bit operands arrive extended.
static std::optional<bool> compare(JumpOp Op, int64_t A, int64_t B) {
  switch (Op) {
  case JumpOp::Eq:
    return A == B;
  case JumpOp::Ne:
    return A != B;
  case JumpOp::Set:
    return (A & B) != 0;
  case JumpOp::Gt:
    return uint64_t(A) > uint64_t(B);
  case JumpOp::Ge:
    return uint64_t(A) >= uint64_t(B);
  case JumpOp::Lt:
    return uint64_t(A) < uint64_t(B);
  case JumpOp::Le:
    return uint64_t(A) <= uint64_t(B);
  case JumpOp::Sgt:
    return A > B;
  case JumpOp::Sge:
    return A >= B;
  case JumpOp::Slt:
    return A < B;
  case JumpOp::Sle:
    return A <= B;
  default:
    return std::nullopt;
  }
}

void Machine::executeJump(const Instruction &I) {
  unsigned Bits = I.getClass() == Class::JMP ? 64 : 32;
  JumpOp Op = I.getJumpOp();
  if (Op == JumpOp::Always && !I.hasRegisterSource()) {
    Top.Next += Bits == 64 ? I.Offset : I.Imm;
  } else if (Op == JumpOp::Always && Bits == 64) {
    // A jump table holds offsets in the section, a table of labels addresses.
    uint64_t Target = get(I.Dst);
    if (Target >> 32)
      Target -= Top.Code->Address;
    Top.Next = Target % SlotSize ? Top.Slots.size() : Target / SlotSize;
  } else if (Op == JumpOp::Call && Bits == 64) {
    executeCall(I);
  } else if (Op == JumpOp::Exit && Bits == 64) {
    Top.Returned = true;
  } else if (Op == JumpOp::MayGoto && Bits == 64) {
    // Its budget outlasts ours, so it always falls through.
  } else if (std::optional<bool> Taken =
                 compare(Op, SignExtend64(get(I.Dst), Bits),
                         SignExtend64(sourceOf(I), Bits))) {
    Top.Next += *Taken ? I.Offset : 0;
  } else {
    invalid(I);
  }
}

void Machine::executeCall(const Instruction &I) {
  uint64_t Callee = I.hasRegisterSource() ? get(I.Dst) : I.Wide;
  Register Result =
      Callee >> 32 ? invoke(Callee, Top.Regs) : callHelper(Callee);
  std::fill_n(Top.Regs.begin(), 6, std::nullopt);
  Top.Regs[0] = Result;
}

void Machine::executeAtomic(const Instruction &I) {
  unsigned Size = I.getAccessSize();
  uint64_t Address = get(I.Imm == AtomicLoad ? I.Src : I.Dst) + I.Offset;
  if (Address % Size)
    return fault("misaligned atomic access of " + Twine(Size) + " bytes");
  if (I.Imm == AtomicLoad)
    return set(I.Dst, load(Address, Size));
  if (I.Imm == AtomicStore)
    return store(Address, Size, get(I.Src));
  if (Size < 4)
    return invalid(I);

  uint64_t Old = load(Address, Size), New = get(I.Src);
  if (I.Imm == AtomicCmpXchg) {
    bool Equal = Old == (get(0) & maskTrailingOnes<uint64_t>(8 * Size));
    store(Address, Size, Equal ? New : Old);
    return set(0, Old);
  }
  if (is_contained({AtomicAdd, AtomicOr, AtomicAnd, AtomicXor},
                   I.Imm & ~AtomicFetch))
    New = *calculate(AluOp(I.Imm >> 4), /*Signed=*/false, 64, Old, New);
  else if (I.Imm != AtomicXchg)
    return invalid(I);
  store(Address, Size, New);
  if (I.Imm & AtomicFetch)
    set(I.Src, Old);
}

void Machine::executeMemory(const Instruction &I) {
  unsigned Size = I.getAccessSize();
  auto Is = [&](Class C, Mode M) {
    return I.getClass() == C && I.getMode() == M;
  };
  if (Is(Class::LDX, Mode::Mem)) {
    set(I.Dst, load(get(I.Src) + I.Offset, Size));
  } else if (Is(Class::STX, Mode::Mem)) {
    store(get(I.Dst) + I.Offset, Size, get(I.Src));
  } else if (Is(Class::ST, Mode::Mem)) {
    store(get(I.Dst) + I.Offset, Size, int64_t(I.Imm));
  } else if (Is(Class::LDX, Mode::MemSX) && Size < 8) {
    set(I.Dst, SignExtend64(load(get(I.Src) + I.Offset, Size), 8 * Size));
  } else if (Is(Class::STX, Mode::Atomic)) {
    executeAtomic(I);
  } else if (I.isWideLoad()) {
    set(I.Dst, I.Wide);
    ++Top.Next;
  } else if ((Is(Class::LD, Mode::Abs) || Is(Class::LD, Mode::Ind)) &&
             Size < 8) {
    executePacketLoad(I);
  } else {
    invalid(I);
  }
}

void Machine::printTrace() const {
  errs() << Top.Code->Name << ' ' << Top.Current << ':';
  for (unsigned Reg = 0; Reg != FramePointer; ++Reg)
    if (Top.Regs[Reg])
      errs() << " r" << Reg << '=' << format_hex(*Top.Regs[Reg], 0);
  errs() << '\n';
}

void Machine::step() {
  if (Top.Next >= Top.Slots.size())
    return fault("control leaves the section");
  if (++Executed > Limit.Instructions)
    return fault("still running after " + Twine(Limit.Instructions) +
                 " instructions");
  Top.Current = Top.Next++;
  if (Trace)
    printTrace();
  const Instruction &I = Top.Slots[Top.Current];
  switch (I.getClass()) {
  case Class::ALU32:
  case Class::ALU64:
    return executeAlu(I);
  case Class::JMP:
  case Class::JMP32:
    return executeJump(I);
  default:
    return executeMemory(I);
  }
}

/// Runs the function at \p Address on r1 to r5 of \p Regs, and returns its r0.
Machine::Register Machine::invoke(uint64_t Address, Registers Regs) {
  const Region *Code = Mem.regionAt(Address);
  if (!Code || Code->RegionKind != Region::Code || Address % SlotSize) {
    fault("call of " + (Code ? "'" + Code->Name + "'" : "an address") +
          ", which is no function of this object");
    return std::nullopt;
  }
  if (Depth == MaxDepth) {
    fault("calls nest deeper than " + Twine(MaxDepth));
    return std::nullopt;
  }
  if (Depth == Stacks.size())
    Stacks.push_back(
        {&Mem.add("the stack frame", Region::Stack, Limit.StackSize), 0});
  Stack &Own = Stacks[Depth++];
  std::vector<uint8_t> &Bytes = Own.Bytes->Bytes;
  std::fill(Bytes.begin() + Own.Untouched, Bytes.end(), StackJunk);
  Own.Untouched = Bytes.size();

  Frame Caller = std::exchange(Top, Frame());
  std::copy_n(Regs.begin() + 1, 5, Top.Regs.begin() + 1);
  Top.Regs[FramePointer] = Own.Bytes->end();
  Top.Code = Code;
  Top.Slots = Loaded.Code[Code];
  Top.Next = (Address - Code->Address) / SlotSize;
  while (!Top.Returned && Fault.empty())
    step();
  --Depth;
  return std::exchange(Top, Caller).Regs[0];
}

Expected<uint64_t> Machine::run(const Function &Entry,
                                ArrayRef<uint64_t> Arguments) {
  Executed = 0;
  Fault.clear();
  Registers Regs;
  copy(Arguments, Regs.begin() + 1);
  Register Result = invoke(Entry.Address, Regs);
  if (!Result)
    fault("exit without a value in r0");
  if (!Fault.empty())
    return createStringError(Fault);
  return *Result;
}
