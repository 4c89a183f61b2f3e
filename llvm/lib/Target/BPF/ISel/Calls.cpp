//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The calling convention: up to five arguments in r1-r5 and a result in r0. The
// upper half of a 32-bit argument or result is unknown to its receiver. A kfunc
// takes further arguments in slots below r11. IR passes have rewritten or
// refused whatever else does not fit; the errors here are the last line of
// defence.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Helpers.h"
#include "ISel/BPFISelLowering.h"
#include "Kernel/Helpers.h"
#include "Kernel/Symbols.h"
#include "Support/Diagnostics.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

static constexpr MCPhysReg ArgumentRegs[] = {BPF::R1, BPF::R2, BPF::R3, BPF::R4,
                                             BPF::R5};

static void refuse(SelectionDAG &DAG, const SDLoc &DL, const Twine &Message) {
  bpf::reportError(DAG.getMachineFunction().getFunction(), DL.getDebugLoc(),
                   Message);
}

/// A file for v3 extends a signed `char` or `short` only to 32 bits. Without
/// such registers, LLVM takes it to be extended to 64.
static SDValue finishExtension(SDValue V, const ISD::InputArg &In,
                               SelectionDAG &DAG) {
  return In.Flags.isSExt() && In.VT == MVT::i64 && In.ArgVT.bitsLT(MVT::i32)
             ? DAG.getNode(ISD::SIGN_EXTEND_INREG, SDLoc(V), MVT::i64, V,
                           DAG.getValueType(MVT::i32))
             : V;
}

SDValue BPFTargetLowering::LowerFormalArguments(
    SDValue Chain, CallingConv::ID, bool,
    const SmallVectorImpl<ISD::InputArg> &Ins, const SDLoc &DL,
    SelectionDAG &DAG, SmallVectorImpl<SDValue> &Values) const {
  if (Ins.size() > std::size(ArgumentRegs))
    refuse(DAG, DL,
           "the parameters of this function need more than five "
           "registers; pass a pointer to a struct instead");
  for (auto [Index, In] : enumerate(Ins)) {
    if (Index >= std::size(ArgumentRegs)) {
      Values.push_back(DAG.getPOISON(In.VT));
      continue;
    }
    Register Reg = DAG.getMachineFunction().addLiveIn(ArgumentRegs[Index],
                                                      &BPF::GPRRegClass);
    SDValue Value = DAG.getCopyFromReg(Chain, DL, Reg, In.VT);
    Values.push_back(DAG.getMachineFunction().getFunction().hasLocalLinkage()
                         ? Value
                         : finishExtension(Value, In, DAG));
  }
  return Chain;
}

static bool callsKfunc(const TargetLowering::CallLoweringInfo &CLI) {
  const auto *Address = dyn_cast<GlobalAddressSDNode>(CLI.Callee);
  return Address && bpf::isKernelSymbol(*Address->getGlobal());
}

/// Whether the call can be made; if not, says why.
static bool checkCall(const TargetLowering::CallLoweringInfo &CLI) {
  std::string Problem;
  if (const auto *Routine = dyn_cast<ExternalSymbolSDNode>(CLI.Callee))
    Problem = (Twine("this operation needs the library routine '") +
               Routine->getSymbol() + "', which BPF does not have")
                  .str();
  else if (CLI.Outs.size() > std::size(ArgumentRegs) && !callsKfunc(CLI))
    Problem = "the arguments of this call need more than five registers; pass "
              "a pointer to a struct instead";
  else if (any_of(CLI.Outs, [](auto &Out) { return Out.Flags.isByVal(); }))
    Problem = "this call passes a struct by value; pass a pointer instead";
  else if (CLI.Ins.size() > 1)
    Problem = "the result of this call does not fit in one register; return "
              "it through a pointer instead";
  if (!Problem.empty())
    refuse(CLI.DAG, CLI.DL, Problem);
  return Problem.empty();
}

/// The kernel inlines a `bpf_fastcall` callee, which then changes only its
/// arguments and its result. A later pass saves the other registers for a
/// kernel that does not.
static const uint32_t *
getPreservedRegs(const TargetLowering::CallLoweringInfo &CLI) {
  MachineFunction &MF = CLI.DAG.getMachineFunction();
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  const uint32_t *Usual = TRI.getCallPreservedMask(MF, CLI.CallConv);
  if (!CLI.CB || !CLI.CB->hasFnAttr("bpf_fastcall"))
    return Usual;

  uint32_t *Mask = MF.allocateRegMask();
  std::copy_n(Usual, MachineOperand::getRegMaskSize(TRI.getNumRegs()), Mask);
  auto Preserve = [&](MCPhysReg Reg) {
    for (MCPhysReg Part : TRI.subregs_inclusive(Reg))
      Mask[Part / 32] |= 1U << Part % 32;
  };
  if (CLI.Outs.size() < std::size(ArgumentRegs))
    for_each(drop_begin(ArgumentRegs, CLI.Outs.size()), Preserve);
  if (CLI.CB->getType()->isVoidTy())
    Preserve(BPF::R0);
  return Mask;
}

/// Stores the arguments that have no register, and returns the chain. The
/// verifier forgets these slots at every call, so all are written each time.
static SDValue storeStackArguments(TargetLowering::CallLoweringInfo &CLI) {
  constexpr int SlotSize = 8;
  SelectionDAG &DAG = CLI.DAG;
  SDValue Chain = CLI.Chain;
  int Offset = 0;
  for (size_t I = std::size(ArgumentRegs); I < CLI.OutVals.size(); ++I) {
    Offset -= SlotSize;
    MachineSDNode *Store = DAG.getMachineNode(
        BPF::STX64, CLI.DL, MVT::Other,
        {DAG.getZExtOrTrunc(CLI.OutVals[I], CLI.DL, MVT::i64),
         DAG.getRegister(BPF::R11, MVT::i64),
         DAG.getSignedTargetConstant(Offset, CLI.DL, MVT::i64), Chain});
    DAG.setNodeMemRefs(
        Store, DAG.getMachineFunction().getMachineMemOperand(
                   MachinePointerInfo(),
                   MachineMemOperand::MOStore | MachineMemOperand::MOVolatile,
                   SlotSize, Align(SlotSize)));
    Chain = SDValue(Store, 0);
  }
  return Chain;
}

/// Whether nothing but a store reads \p V, or what is computed from it.
static bool isOnlyStored(const Value *V, unsigned Depth = 0) {
  constexpr unsigned Deepest = 3;
  return all_of(V->users(), [&](const User *U) {
    return isa<StoreInst>(U) ||
           (isa<BinaryOperator, ZExtInst, SExtInst, TruncInst>(U) &&
            Depth != Deepest && isOnlyStored(U, Depth + 1));
  });
}

/// Whether `int error = helper()` may be tested as the `long` that it was. The
/// verifier does not know that they are equal, so nothing may rest on the test.
/// It does know that of a string's length, but then keeps paths apart by their
/// lengths: Tracee would take 60% more steps.
static bool isTestedError(const CallBase *Call) {
  if (!Call || !bpf::extendsResult(bpf::getHelper(Call)) ||
      !bpf::hasLinuxHelpers(*Call->getModule()))
    return false;
  auto TestsOrStores = [](const Value *V) {
    return all_of(V->users(), [](const User *U) {
      return isa<ICmpInst, StoreInst>(U) ||
             (isa<BinaryOperator, TruncInst>(U) && isOnlyStored(U));
    });
  };
  // Some headers declare the helper itself to return an `int`.
  if (!Call->getType()->isIntegerTy(64))
    return Call->getType()->isIntegerTy(32) && TestsOrStores(Call);
  return all_of(Call->users(), [&](const User *U) {
    if (isa<TruncInst>(U))
      return U->getType()->isIntegerTy(32) ? TestsOrStores(U) : isOnlyStored(U);
    // The optimizer tests the sign with a mask.
    return isa<StoreInst>(U) ||
           (match(U, m_And(m_Value(), m_SpecificInt(1U << 31))) &&
            TestsOrStores(U));
  });
}

SDValue BPFTargetLowering::LowerCall(CallLoweringInfo &CLI,
                                     SmallVectorImpl<SDValue> &Results) const {
  SelectionDAG &DAG = CLI.DAG;
  const SDLoc &DL = CLI.DL;
  CLI.IsTailCall = false;
  if (!checkCall(CLI)) {
    for (const ISD::InputArg &In : CLI.Ins)
      Results.push_back(DAG.getPOISON(In.VT));
    return CLI.Chain;
  }

  SDValue Callee = CLI.Callee;
  bool CallsKernel = true;
  if (const auto *Address = dyn_cast<GlobalAddressSDNode>(Callee)) {
    CallsKernel = Address->getGlobal()->isDeclaration();
    Callee = DAG.getTargetGlobalAddress(Address->getGlobal(), DL, MVT::i64,
                                        Address->getOffset());
  }

  // No argument goes in the frame, so nothing marks a call's beginning or end.
  SDValue Chain = storeStackArguments(CLI);
  SDValue Glue;
  SmallVector<SDValue, 9> Operands = {SDValue(), Callee};
  for (auto [Reg, Argument] : zip(ArgumentRegs, CLI.OutVals)) {
    // The verifier bounds the whole register that is passed to the kernel. The
    // extension usually takes the place of the copy.
    SDValue Value =
        CallsKernel && !Argument.isUndef() && !isa<ConstantSDNode>(Argument)
            ? DAG.getZExtOrTrunc(Argument, DL, MVT::i64)
            : Argument;
    Chain = DAG.getCopyToReg(Chain, DL, Reg, Value, Glue);
    Glue = Chain.getValue(1);
    Operands.push_back(DAG.getRegister(Reg, Value.getValueType()));
  }
  Operands.front() = Chain;
  Operands.push_back(DAG.getRegisterMask(getPreservedRegs(CLI)));
  if (Glue)
    Operands.push_back(Glue);

  Chain = DAG.getNode(BPFISD::CALL, DL, {MVT::Other, MVT::Glue}, Operands);
  // The passes that merge calls compare only their registers.
  DAG.addNoMergeSiteInfo(Chain.getNode(),
                         CLI.NoMerge ||
                             CLI.Outs.size() > std::size(ArgumentRegs));
  if (CLI.Ins.empty())
    return Chain;
  SDValue Result =
      DAG.getCopyFromReg(Chain, DL, BPF::R0, CLI.Ins[0].VT, Chain.getValue(1));
  Results.push_back(!STI.hasJmp32() && CLI.Ins[0].VT == MVT::i64 &&
                            isTestedError(CLI.CB)
                        ? DAG.getNode(ISD::AssertSext, DL, MVT::i64, Result,
                                      DAG.getValueType(MVT::i32))
                        : Result);
  if (CLI.CB && CLI.CB->getCalledFunction() &&
      !CLI.CB->getCalledFunction()->isStrongDefinitionForLinker())
    Results.back() = finishExtension(Results.back(), CLI.Ins[0], DAG);
  return Result.getValue(1);
}

SDValue BPFTargetLowering::LowerReturn(SDValue Chain, CallingConv::ID, bool,
                                       const SmallVectorImpl<ISD::OutputArg> &,
                                       const SmallVectorImpl<SDValue> &Values,
                                       const SDLoc &DL,
                                       SelectionDAG &DAG) const {
  if (Values.size() > 1)
    refuse(DAG, DL,
           "the result of this function does not fit in one "
           "register; return it through a pointer instead");
  if (Values.size() != 1)
    return DAG.getNode(BPFISD::EXIT, DL, MVT::Other, Chain);
  SDValue Result = Values[0];
  if (!Result.isUndef() && !isa<ConstantSDNode>(Result) &&
      bpf::hasCheckedResult(DAG.getMachineFunction().getFunction()))
    Result = DAG.getZExtOrTrunc(Result, DL, MVT::i64);
  Chain = DAG.getCopyToReg(Chain, DL, BPF::R0, Result, SDValue());
  return DAG.getNode(BPFISD::EXIT, DL, MVT::Other, Chain,
                     DAG.getRegister(BPF::R0, Result.getValueType()),
                     Chain.getValue(1));
}
