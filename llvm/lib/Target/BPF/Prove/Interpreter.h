//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The prover's passes over a function. Each integer has a linear form that
// equals it modulo its width, and each point has facts. At a join, the facts
// are bounds on a set of shapes, which are taken from the function's
// comparisons. At the head of a loop, those bounds start as tight as the entry
// allows, and are loosened until a pass confirms them.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_PROVE_INTERPRETER_H
#define LLVM_LIB_TARGET_BPF_PROVE_INTERPRETER_H

#include "Prove/Knowledge.h"
#include "Prove/Prover.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include <map>

namespace llvm::bpf::prove {

/// A linear form of which an upper bound is sought.
struct Shape {
  Linear Form;
  /// The bounds that the function's comparisons suggest.
  SmallVector<Integer, 2> Thresholds = {};
  /// The one that the next pass assumes at the head of a loop, and the one that
  /// earlier passes have confirmed.
  std::optional<Integer> Assumed = {}, Proven = {};
  unsigned Loosenings = 0;
  bool IsDropped = false;
  /// Whether its atoms exist at the join in the current pass.
  bool IsInUse = false;
};

/// A number in memory, at a constant offset of an object. Or else the offset of
/// a zero in the object, which ends any string that starts before it.
struct Cell {
  Value *Root;
  int64_t Offset, Size;
  bool IsInPacket;
  bool IsSigned = false;
  /// For a zero: the access that writes it, Offset bytes from its start.
  const Access *Terminates = nullptr;
};
using Contents = std::vector<std::optional<Linear>>;

/// A block with several predecessors, or an instruction that chooses.
struct Join {
  std::vector<Shape> Shapes, Suggested;
  /// For the head of a loop: the cells that a round changes or forgets.
  DenseSet<unsigned> Changed, Forgotten;
  bool TakesShapes = true;

  // These are of the current pass.
  const Point *Here = nullptr;
  Contents OnEntry;
  std::vector<Way> Entries, Returns;
  /// The returns, told apart by the ways through the body.
  std::vector<Way> Rounds;
};

inline bool isFollowed(const Value *V) {
  return V->getType()->isIntegerTy() &&
         V->getType()->getIntegerBitWidth() <= 64;
}

class Interpreter {
public:
  Interpreter(Function &F, const Claims &Wanted);
  Proofs run();

private:
  struct Edge {
    Point *At;
    Contents Memory;
  };
  enum Role : unsigned {
    Itself,
    Terminator,
    Wraps,
    SignedWraps,
    Quotient,
    FirstCell = 256
  };
  struct Division {
    Linear Dividend, Whole;
    Integer Divisor;
    BasicBlock *Home;
  };
  struct AtomFacts {
    const Value *Of = nullptr;
    BasicBlock *Home = nullptr;
    /// The join that it is a slot of.
    const Value *Owner = nullptr;
    unsigned Pass = 0;
    /// It means nothing in another pass.
    bool IsTransient = false;
  };

  // Interpreter.cpp
  void findRelevant();
  bool isOverBudget() const;
  bool runPass();
  void runBlock(BasicBlock &BB);
  void leave(BasicBlock &BB);
  SmallVector<Linear, 3> getConditions(const Access &A, Point *At);
  Interval getInterval(const Point *At, const Linear &Form);
  void printFacts(const Point *At, ArrayRef<Linear> Conditions);
  bool checkClaims(Proofs &Found);

  // Memory.cpp
  std::optional<unsigned> findCell(const Access &A) const;
  void addCell(const Access &Load, SmallVectorImpl<Value *> &Moved);
  void addTerminators();
  void write(const Access &A);
  void terminate(const Access &A);
  Linear readUnknown(const Access &A, LoadInst &Load);
  void touchMemory(Instruction &I);

  // Forms.cpp
  Linear defineAtom(const Value *Of, unsigned As, const Domain &Values,
                    const Value *Owner = nullptr);
  Domain getDomain(Value *V, bool IsSigned) const;
  bool readsAsSigned(const Value *V) const;
  Linear getForm(Value *V);
  /// The number that \p V is, if it is read with or without a sign.
  Linear getExact(Point *At, Value *V, bool IsSigned);
  std::pair<Integer, Integer> countWraps(const Point *At, const Linear &Form,
                                         unsigned Width, bool IsSigned);
  std::optional<Linear> getBelow(Point *At, Value *V, const Linear &Limit);
  Linear unwrap(Value *V, bool IsSigned);
  void define(Instruction &I, Linear Form);
  std::optional<Linear> evaluateRanges(Instruction &I);
  Linear divide(const Value *Result, unsigned Index, const Linear &Dividend,
                Integer Divisor);
  Linear makeOpaque(Instruction &I, bool IsSigned = false);
  std::optional<Linear> evaluateBits(BinaryOperator &I);
  std::optional<Linear> evaluateArithmetic(BinaryOperator &I);
  std::optional<Linear> evaluateCall(CallBase &Call);
  std::optional<Linear> evaluateIteratorElement(LoadInst &Load);
  Linear evaluate(Instruction &I);
  bool assume(Point *At, CmpInst::Predicate Test, Value *Left, Value *Right);
  bool assumeCases(Point *At, SwitchInst &Switch, BasicBlock *To);
  bool assume(Point *At, Value *Condition, bool Holds, unsigned Depth = 0);

  // Joins.cpp
  void suggest(const Linear &Fact);
  void addShape(Join &J, Linear Form, std::optional<Integer> Threshold = {});
  void addBasicShapes(Join &J, bool IsLoop);
  bool isAvailable(Atom A, const Value *Owner) const;
  std::optional<Integer> getMax(ArrayRef<Way> Ways, const Linear &Form);
  void merge(const Value *Owner, std::vector<Way> Ways, bool IsLoop);
  /// \p Choices are points, each with the number that is chosen there.
  Linear choose(Instruction &I, ArrayRef<std::pair<Point *, Linear>> Choices,
                bool IsSigned);
  Way getWay(BasicBlock &From, BasicBlock &To);
  bool enter(BasicBlock &BB);
  bool confirmLoop(BasicBlock &Head);
  void keepProofs(const Proofs &Found);
  void startAfresh();

  // Termination.cpp
  std::optional<uint64_t> countRounds(const Join &Head);

  Function &F;
  const Claims &Wanted;
  DominatorTree Dominators;
  std::vector<BasicBlock *> Order;
  DenseMap<const BasicBlock *, unsigned> Numbers;
  DenseSet<const Value *> Relevant;
  DenseMap<const Instruction *, SmallVector<unsigned, 1>> AccessesOf;
  std::vector<Cell> Cells;

  Knowledge Facts;
  DenseMap<std::pair<const Value *, unsigned>, Atom> AtomsByRole;
  std::vector<AtomFacts> Atoms;
  std::map<const Value *, Join> Joins;
  SetVector<const Value *> JoinOrder;
  unsigned Pass = 0;

  // These are of the current pass.
  BasicBlock *Block = nullptr;
  Point *Now = nullptr;
  Contents Memory;
  DenseMap<const Value *, Linear> Forms;
  DenseMap<const BasicBlock *, Point *> Ends;
  std::map<std::pair<const BasicBlock *, const BasicBlock *>, Edge> Edges;
  /// For each access that is reached: where, and what must not be negative.
  std::map<unsigned, std::pair<Point *, SmallVector<Linear, 3>>> Goals;
  SmallVector<std::pair<Point *, Linear>> Results;
  /// Where each value gets its form, and the exact forms that hold from there
  /// on.
  DenseMap<const Value *, Point *> Origins;
  DenseMap<std::pair<const Value *, unsigned>, Linear> Unwrapped;
  std::vector<Division> Divisions;
  unsigned Transients = 0;
};

} // namespace llvm::bpf::prove

#endif // LLVM_LIB_TARGET_BPF_PROVE_INTERPRETER_H
