//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Takes conditions apart, down to the values that they constrain.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Conditions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

static constexpr unsigned MaxDepth = 6;
static constexpr unsigned MaxDominatorsVisited = 128;

Position Position::onEdge(BasicBlock *From, BasicBlock *To) {
  if (isa<SwitchInst>(From->getTerminator()))
    return {From, To};
  auto *Branch = dyn_cast<BranchInst>(From->getTerminator());
  if (!Branch || !Branch->isConditional() ||
      Branch->getSuccessor(0) == Branch->getSuccessor(1))
    return {From};
  return {From, Branch->getCondition(), Branch->getSuccessor(0) == To};
}

Position Position::ofUse(const Use &U) {
  auto *User = cast<Instruction>(U.getUser());
  if (auto *Phi = dyn_cast<PHINode>(User))
    return onEdge(Phi->getIncomingBlock(U), Phi->getParent());
  if (isa<SelectInst>(User) && U.getOperandNo())
    return {User->getParent(), User->getOperand(0), U.getOperandNo() == 1};
  return {User->getParent()};
}

Value *bpf::getCopiedValue(Value *V) {
  Value *Source;
  if (match(V, m_Freeze(m_Value(Source))) ||
      match(V, m_Intrinsic<Intrinsic::bpf_passthrough>(m_Value(),
                                                       m_Value(Source))))
    return Source;
  return nullptr;
}

/// Whether the register of the narrow \p V has its high bits clear.
static bool isKeptExtended(const Value *V, unsigned Depth) {
  if (isa<PHINode, SelectInst, FreezeInst>(V))
    return Depth < 3 &&
           all_of(
               drop_begin(cast<User>(V)->operand_values(), isa<SelectInst>(V)),
               [&](const Value *Source) {
                 return Source == V || isKeptExtended(Source, Depth + 1);
               });
  auto *Limit = dyn_cast<MinMaxIntrinsic>(V);
  return isa<LoadInst, ZExtInst, ConstantInt>(V) ||
         (isa<Argument>(V) && cast<Argument>(V)->hasZExtAttr()) ||
         (Limit && !Limit->isSigned()) ||
         match(V, m_LShr(m_Value(), m_Value())) ||
         match(V, m_And(m_Value(), m_ConstantInt()));
}

bool Viewpoint::isComparedInPlace(const Value *V, bool IsSigned) const {
  return V->getType()->getIntegerBitWidth() >= JumpWidth ||
         (!IsSigned && isKeptExtended(V, 0));
}

static void findComparisons(Value *Condition, bool Holds, unsigned Depth,
                            SmallVectorImpl<Comparison> &Found) {
  Value *A, *B;
  if (Depth > MaxDepth || !Condition->getType()->isIntegerTy(1))
    return;
  if (std::optional<Comparison> C = matchComparison(Condition)) {
    Found.push_back(Holds ? *C : C->inverted());
  } else if (Value *Source = getCopiedValue(Condition)) {
    findComparisons(Source, Holds, Depth + 1, Found);
  } else if (match(Condition, m_Not(m_Value(A)))) {
    findComparisons(A, !Holds, Depth + 1, Found);
  } else if (Holds ? match(Condition, m_LogicalAnd(m_Value(A), m_Value(B)))
                   : match(Condition, m_LogicalOr(m_Value(A), m_Value(B)))) {
    findComparisons(A, Holds, Depth + 1, Found);
    findComparisons(B, Holds, Depth + 1, Found);
  }
}

static void findCaseComparisons(SwitchInst &Switch, const Value *Successor,
                                SmallVectorImpl<Comparison> &Found) {
  Value *Tested = Switch.getCondition();
  bool IsDefault = Switch.getDefaultDest() == Successor;
  ConstantInt *Lowest = nullptr, *Highest = nullptr;
  for (auto Case : Switch.cases()) {
    ConstantInt *Label = Case.getCaseValue();
    if (IsDefault && Case.getCaseSuccessor() != Successor && Label->isZero())
      Found.push_back({CmpInst::ICMP_NE, Tested, Label});
    if (IsDefault || Case.getCaseSuccessor() != Successor)
      continue;
    if (!Lowest || Label->getValue().ult(Lowest->getValue()))
      Lowest = Label;
    if (!Highest || Label->getValue().ugt(Highest->getValue()))
      Highest = Label;
  }
  if (Lowest)
    Found.append({{CmpInst::ICMP_UGE, Tested, Lowest},
                  {CmpInst::ICMP_ULE, Tested, Highest}});
}

void bpf::findAssumedComparisons(Position At,
                                 SmallVectorImpl<Comparison> &Found) {
  if (!At.Assumed)
    return;
  if (isa<BasicBlock>(At.Assumed))
    findCaseComparisons(*cast<SwitchInst>(At.Block->getTerminator()),
                        At.Assumed, Found);
  else
    findComparisons(At.Assumed, At.Holds, 0, Found);
}

SmallVector<std::pair<Comparison, BasicBlockEdge>, 0>
bpf::findBranchComparisons(Function &F) {
  SmallVector<std::pair<Comparison, BasicBlockEdge>, 0> Found;
  for (BasicBlock &BB : F)
    for (BasicBlock *Next : successors(&BB)) {
      SmallVector<Comparison, 2> Assumed;
      if (isa<BranchInst>(BB.getTerminator()))
        findAssumedComparisons(Position::onEdge(&BB, Next), Assumed);
      for (const Comparison &C : Assumed)
        Found.push_back({C, {&BB, Next}});
    }
  return Found;
}

SmallVector<Comparison>
bpf::findDominatingComparisons(Position At, const DominatorTree &DT) {
  SmallVector<Comparison> Found;
  findAssumedComparisons(At, Found);
  const DomTreeNode *Node = DT.getNode(At.Block);
  for (unsigned Count = 0;
       Node && Node->getIDom() && Count != MaxDominatorsVisited;
       Node = Node->getIDom(), ++Count) {
    BasicBlock *From = Node->getIDom()->getBlock(), *To = Node->getBlock();
    if (To->getUniquePredecessor() ||
        (is_contained(successors(From), To) &&
         DT.dominates(BasicBlockEdge(From, To), To)))
      findAssumedComparisons(Position::onEdge(From, To), Found);
  }
  return Found;
}

namespace {
/// Works backwards from the range of a result to the ranges of its operands.
struct RegionPropagator {
  Viewpoint View;
  function_ref<void(Value *, const ConstantRange &)> Learn;

  void visit(Value *V, const ConstantRange &Region, unsigned Depth);
  void visitArithmetic(Value *V, const ConstantRange &Region, unsigned Depth);
};
} // namespace

/// The part of \p Region that an extension from \p Width bits can produce.
static ConstantRange undoExtension(const ConstantRange &Region, unsigned Width,
                                   bool IsSigned) {
  if (Region.getBitWidth() <= Width)
    return Region;
  ConstantRange Narrow = ConstantRange::getFull(Width);
  ConstantRange Image = IsSigned ? Narrow.signExtend(Region.getBitWidth())
                                 : Narrow.zeroExtend(Region.getBitWidth());
  // A hole in the middle is a range again once it can wrap round.
  if (ConstantRange Hole = Region.inverse();
      !Hole.isEmptySet() && Hole != Image && Image.contains(Hole))
    return ConstantRange(Hole.getUpper().trunc(Width),
                         Hole.getLower().trunc(Width));
  return Region.intersectWith(Image).truncate(Width);
}

/// The multiples of 2^\p Count in \p Region, with anything at all in their
/// lower bits.
static ConstantRange forgetLowBits(const ConstantRange &Region,
                                   unsigned Count) {
  if (!Count || Region.isEmptySet())
    return Region;
  APInt Low = APInt::getLowBitsSet(Region.getBitWidth(), Count);
  return ConstantRange::getNonEmpty(Region.getUnsignedMin().uadd_sat(Low) &
                                        ~Low,
                                    (Region.getUnsignedMax() | Low) + 1);
}

void RegionPropagator::visit(Value *V, const ConstantRange &Region,
                             unsigned Depth) {
  if (isa<Constant>(V) || Depth > MaxDepth)
    return;
  if (View.IsVerifier && !View.isComparedInPlace(V))
    return;
  Learn(V, Region);

  Value *X;
  if ((X = getCopiedValue(V)) || match(V, m_Trunc(m_Value(X))))
    return visit(X, Region, Depth + 1);
  if (match(V, m_ZExt(m_Value(X))) ||
      (!View.IsVerifier && match(V, m_SExt(m_Value(X)))))
    return visit(X,
                 undoExtension(Region, X->getType()->getIntegerBitWidth(),
                               isa<SExtInst>(V)),
                 Depth + 1);
  if (!View.IsVerifier)
    visitArithmetic(V, Region, Depth + 1);
}

void RegionPropagator::visitArithmetic(Value *V, const ConstantRange &Region,
                                       unsigned Depth) {
  unsigned Width = Region.getBitWidth();
  unsigned FullWidth = V->getType()->getIntegerBitWidth();
  Value *X, *Y;
  const APInt *C;
  unsigned Low, Length;
  if (match(V, m_AddLike(m_Value(X), m_APInt(C)))) {
    visit(X, Region.subtract(C->trunc(Width)), Depth);
  } else if (match(V, m_Sub(m_APInt(C), m_Value(X)))) {
    visit(X, ConstantRange(C->trunc(Width)).sub(Region), Depth);
  } else if (match(V, m_Not(m_Value(X)))) {
    visit(X, Region.binaryNot(), Depth);
  } else if (match(V, m_And(m_Value(X), m_APInt(C))) &&
             C->trunc(Width).isShiftedMask(Low, Length)) {
    visit(X, forgetLowBits(undoExtension(Region, Low + Length, false), Low),
          Depth);
  } else if (match(V, m_Shl(m_Value(X), m_APInt(C))) && C->ult(Width)) {
    unsigned Count = C->getZExtValue();
    visit(X,
          forgetLowBits(Region, Count)
              .lshr(APInt(Width, Count))
              .zextOrTrunc(Width - Count),
          Depth);
  } else if (match(V, m_AShr(m_Shl(m_Value(X), m_Value(Y)), m_APInt(C))) &&
             match(Y, m_SpecificInt(*C)) && C->ult(FullWidth)) {
    // This is how the optimizer spells a cast to `short` and back.
    visit(X, undoExtension(Region, FullWidth - C->getZExtValue(), true), Depth);
  } else if (match(V, m_LShr(m_Value(X), m_APInt(C))) && C->ult(FullWidth)) {
    unsigned Count = C->getZExtValue();
    ConstantRange High = undoExtension(Region, FullWidth - Count, false);
    unsigned Total = High.getBitWidth() + Count;
    visit(
        X,
        forgetLowBits(High.zextOrTrunc(Total).shl(APInt(Total, Count)), Count),
        Depth);
  } else if (match(V, m_Or(m_Value(X), m_Value(Y))) ||
             (Width == FullWidth && match(V, m_UMax(m_Value(X), m_Value(Y))))) {
    for (Value *Operand : {X, Y})
      visit(Operand,
            ConstantRange::makeAllowedICmpRegion(CmpInst::ICMP_ULE, Region),
            Depth);
  } else if (match(V, m_And(m_Value(X), m_Value(Y))) ||
             (Width == FullWidth && match(V, m_UMin(m_Value(X), m_Value(Y))))) {
    for (Value *Operand : {X, Y})
      visit(Operand,
            ConstantRange::makeAllowedICmpRegion(CmpInst::ICMP_UGE, Region),
            Depth);
  }
}

void bpf::propagateRegion(
    Value *Tested, const ConstantRange &Region, Viewpoint View,
    function_ref<void(Value *, const ConstantRange &)> Learn) {
  RegionPropagator{View, Learn}.visit(Tested, Region, 0);
}
