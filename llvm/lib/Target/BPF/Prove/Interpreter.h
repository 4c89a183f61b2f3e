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
// allows, and are loosened until a run through the loop confirms them.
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

/// The bytes of a constant that are worth going through.
constexpr int64_t LargestTable = 1 << 14;

/// A linear form of which an upper bound is sought.
struct Shape {
  Linear Form;
  /// The bounds that the function's comparisons suggest.
  SmallVector<Integer, 2> Thresholds = {};
  /// The one that the next pass assumes at the head of a loop, and the one that
  /// earlier passes have confirmed.
  std::optional<Integer> Assumed = {}, Proven = {};
  /// Of its atoms, when that was confirmed.
  hash_code ProvenMeaning = 0;
  unsigned Loosenings = 0;
  bool IsDropped = false;
  /// Whether its atoms exist at the join in the current pass.
  bool IsInUse = false;
};

/// A number that tells something of what an object holds.
struct Cell {
  enum Kind : uint8_t {
    /// The one that is stored where the source goes.
    Number,
    /// The offset of a zero, which ends any string that starts before it. The
    /// source writes it, Offset bytes from its own start.
    WrittenZero,
    /// The same, for a zero that a branch has found. It is -1 before that.
    FoundZero,
    /// These three, in this order, are of an array: its elements below the
    /// first offset lie between the other two.
    Filled,
    Least,
    Greatest
  };
  Kind Is;
  /// An access to the object.
  const Access *Source;
  int64_t Size = 8;
  bool IsSigned = true;
  /// For an array: where it starts and ends, and the step between elements.
  int64_t Offset = 0, End = 0, Stride = 0;
  /// If this is not 0, an element is the sum of two fields that are so far
  /// apart, such as the start and the length of a word.
  int64_t Gap = 0, SecondSize = 0;

  Value *getRoot() const { return Source->Root; }
  bool isZero() const { return Is == WrittenZero || Is == FoundZero; }
  bool isOfArray() const { return Is >= Filled; }
  /// What it holds when nothing is known.
  std::optional<Linear> getBlank() const;
  Domain getDomain() const;
};

/// A byte that has been loaded.
struct Reading {
  const Access *Source;
  Linear Offset, Byte;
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

/// Those that \p Root chooses among.
SmallVector<const Value *, 2> getObjects(const Value *Root);
/// Null unless \p Object is a constant.
Constant *getContents(const Value *Object);
/// The number that a plain load or store moves.
Value *getMovedNumber(const Access &A);
/// What \p A writes into \p Size bytes at \p Offset, if that is a constant.
std::optional<Integer> getConstantWritten(const Access &A, int64_t Offset,
                                          int64_t Size, bool IsSigned);

class Interpreter {
public:
  Interpreter(Function &F, const Claims &Wanted);
  Proofs run();

private:
  struct Edge {
    Point *At;
    Contents Memory;
    SmallVector<Reading, 2> Fresh;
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
  /// A result that depends on its operand alone: a swap of bytes, or a load
  /// from \p Source while nothing is written.
  struct Application {
    const Instruction *Of;
    const Access *Source;
    Linear Operand, Result;
  };
  struct AtomFacts {
    const Value *Of = nullptr;
    BasicBlock *Home = nullptr;
    /// The join that it is a slot of.
    const Value *Owner = nullptr;
    unsigned Pass = 0;
    /// It means nothing in another pass.
    bool IsTransient = false;
    /// A quotient or a count of wraps depends on forms, which differ between
    /// passes. So does this.
    hash_code Meaning = 0;
  };

  // Interpreter.cpp
  void follow(SmallVectorImpl<Value *> &Pending);
  void becomeThorough();
  bool isOverBudget() const;
  bool isSure(const Linear &Form);
  void undo(ArrayRef<BasicBlock *> Region);
  bool runRegion(ArrayRef<BasicBlock *> Region);
  void runPass(bool Confirms);
  void runBlock(BasicBlock &BB);
  void leave(BasicBlock &BB);
  SmallVector<Linear, 3> getConditions(const Access &A, Point *At);
  Interval getInterval(const Point *At, const Linear &Form);
  void printFacts(const Point *At, ArrayRef<Linear> Conditions);
  bool checkClaims(Proofs &Found);

  // Memory.cpp
  std::optional<unsigned> findCell(const Access &A) const;
  void addCell(const Access &Load, SmallVectorImpl<Value *> &Moved);
  void write(const Access &A);
  Linear readUnknown(const Access &A, LoadInst &Load);
  void forgetUnclaimed(Instruction &I);
  bool mayChange(Instruction &I, const Access &A) const;
  void touchMemory(Instruction &I);

  // Repeats.cpp
  void equateRepeat(const Application &New);
  void forgetLoads(Instruction &Writer);

  // Strings.cpp
  DenseSet<const Value *> findScanned(bool IsForZero) const;
  void addWrittenZeros();
  void addFoundZeros();
  bool keepsZero(const Access &A, const Linear &Zero);
  void terminate(const Access &A);
  SmallVector<Linear, 2> getZeros(const Access &A);
  void readByte(const Reading &Read);
  void noteFoundZeros(Edge &E);
  void passZeros(Edge &E, BasicBlock &To);
  void addByteShapes(Join &J);

  // Arrays.cpp
  void addArrays(SmallVectorImpl<Value *> &Moved);
  std::optional<Integer> getLane(const Cell &Array, const Linear &Offset) const;
  const Value *getStandIn(const Instruction &I, unsigned Index);
  void storeElement(Instruction &I, unsigned Index, const Linear &Offset,
                    const Linear &Stored);
  bool writeElements(const Access &A, unsigned Index);
  void readElement(const Access &A, const Linear &Found, bool IsSigned);
  void addSums(size_t FirstArray);
  std::optional<Linear> findNumber(const Value *Root, const Linear &Offset,
                                   int64_t Size);
  void relateFields(const Access &A);

  // Forms.cpp
  Linear defineAtom(const Value *Of, unsigned As, const Domain &Values,
                    const Value *Owner = nullptr);
  Linear defineCell(const Value *Of, unsigned Index, const Value *Owner);
  hash_code getMeaning(const Linear &Form) const;
  Linear defineDerived(const Value *Of, unsigned As, const Domain &Values,
                       const Linear &From);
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
  bool assumeForRemainders(Point *At, const Linear &Gap, bool IsZero);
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
  void merge(const Value *Owner, std::vector<Way> Ways, bool IsLoop);
  /// \p Choices are points, each with the number that is chosen there.
  Linear choose(Instruction &I, ArrayRef<std::pair<Point *, Linear>> Choices,
                bool IsSigned);
  Way getWay(BasicBlock &From, BasicBlock &To);
  bool enter(BasicBlock &BB);
  bool holdsInEachCase(const Join &Head, const Shape &S);
  bool confirmLoop(BasicBlock &Head);
  void keepProofs(const Proofs &Found);
  void startAfresh();

  // Termination.cpp
  std::optional<uint64_t> countRounds(const Join &Head);

  Function &F;
  const Claims &Wanted;
  DominatorTree Dominators;
  std::vector<BasicBlock *> Order;
  /// The same blocks: those of each outermost loop, and each other one alone.
  std::vector<SmallVector<BasicBlock *, 1>> Regions;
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
  /// The slower means are used only once the others have failed.
  bool IsThorough = false;
  /// The atoms in the conditions that the last try has not proved.
  DenseSet<Atom> Troubled;
  /// Where the byte that an atom stands for may have been read.
  DenseMap<Atom, SmallVector<Reading, 1>> Readings;
  /// The least and the greatest of the array that an atom was read from.
  DenseMap<Atom, std::pair<Linear, Linear>> Bounded;
  DenseMap<std::pair<const Value *, unsigned>, std::unique_ptr<Argument>>
      StandIns;

  // These are of the current pass.
  BasicBlock *Block = nullptr;
  Point *Now = nullptr;
  Contents Memory;
  /// The last bytes that were read, if nothing has been written since.
  SmallVector<Reading, 2> Fresh;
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
  std::vector<Application> Applications;
  unsigned Transients = 0;
};

} // namespace llvm::bpf::prove

#endif // LLVM_LIB_TARGET_BPF_PROVE_INTERPRETER_H
