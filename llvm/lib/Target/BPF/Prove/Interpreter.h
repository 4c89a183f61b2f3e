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
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/Printable.h"
#include <map>
#include <set>

namespace llvm::bpf::prove {

/// The bytes of a constant that are worth going through.
constexpr int64_t LargestTable = 1 << 14;
/// Larger factors would overflow the solver.
constexpr int64_t LargestFactor = int64_t(1) << 32;
/// As many as the kernel lets a loop have.
constexpr uint64_t FewEnoughRounds = 1 << 23;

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
  /// Whether a comparison or an access has asked for it.
  bool IsWanted = false;
  /// Whether its atoms exist at the join in the current pass.
  bool IsInUse = false;

  /// A bound that is weaker than this is not worth telling cases apart.
  Integer getUsefulBound() const;
};

/// The rounds of a loop in which none of the conditions is negative.
struct Mode {
  std::vector<Linear> Conditions;
  std::vector<Shape> Shapes;
  bool IsReached = false, IsInUse = false;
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

/// A result that depends on its operand alone: a swap of bytes, or a load from
/// \p Source while nothing is written.
struct Application {
  const Instruction *Of;
  const Access *Source;
  Linear Operand, Result;
  bool IsSigned = false;
  /// For one that a join stands in for: it holds only if this is not negative.
  Linear Guard = {};
  const BasicBlock *Home = Of->getParent();
  /// It is the same for loads between which nothing is written, and 0 for none.
  unsigned Family = 0;

  bool isOfSameFunction(const Application &Other) const;
};

using Contents = std::vector<std::optional<Linear>>;

/// A block with several predecessors, or an instruction that chooses.
struct Join {
  std::vector<Shape> Shapes, Suggested;
  /// For the head of a loop: the cells that a round changes or forgets.
  DenseSet<unsigned> Changed, Forgotten;
  /// The greatest strides that its slots may have, by the rounds so far.
  DenseMap<Atom, Integer> Strides;
  /// The loads whose results it carries, with their offsets in its own slots.
  SmallVector<Application, 0> Carried;
  /// The constants that each slot is tested for.
  SmallMapVector<Atom, std::set<Integer>, 2> Tested;
  /// Each round is in one mode of each flag.
  std::vector<std::vector<Mode>> Modes;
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

/// Whether \p Result is \p Number without its lowest set bit.
bool clearsLowestBit(const Value *Result, const Value *Number);
/// Those that \p Root chooses among.
SmallVector<const Value *, 2> getObjects(const Value *Root);
/// Null unless \p Object is a constant.
Constant *getContents(const Value *Object);
/// Those from which offsets, sizes and the limits of loops are computed.
SmallPtrSet<Value *, 32> findSources(const Claims &Wanted);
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
    FirstCell = 256,
    FirstCarried = 1 << 16
  };
  struct Division {
    Linear Dividend, Whole;
    Integer Divisor;
    BasicBlock *Home;
  };
  /// Left times Right lies between the other two.
  struct Product {
    Linear Left, Right, AtLeast, AtMost;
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
    /// A quotient or a count of wraps depends on forms, which differ between
    /// passes. So does this.
    hash_code Meaning = 0;
  };

  // Interpreter.cpp
  void follow(SmallVectorImpl<Value *> &Pending);
  void becomeThorough();
  bool isLoopHead(const BasicBlock &BB) const;
  bool isOverBudget() const;
  bool isSure(Point *At, const Linear &Form);
  bool isSure(const Linear &Form) { return isSure(Now, Form); }
  void undo(ArrayRef<BasicBlock *> Region);
  bool runRegion(ArrayRef<BasicBlock *> Region);
  void runPass(bool Confirms);
  void runBlock(BasicBlock &BB);
  void leave(BasicBlock &BB);
  SmallVector<Linear, 3> getConditions(const Access &A, Point *At);
  Interval getInterval(const Point *At, const Linear &Form);
  Printable print(const Linear &Form) const;
  void printFacts(const Point *At, ArrayRef<Linear> Conditions);
  bool checkClaims(Proofs &Found);

  // Memory.cpp
  std::optional<unsigned> findCell(const Access &A) const;
  void addCell(const Access &Load, SmallVectorImpl<Value *> &Moved);
  void write(const Access &A);
  void readTable(Constant &Table, LoadInst &Load, const Linear &Offset,
                 const Linear &Found);
  Linear readUnknown(const Access &A, LoadInst &Load);
  void forgetUnclaimed(Instruction &I);
  bool mayChange(Instruction &I, const Access &A) const;
  void touchMemory(Instruction &I);

  // Repeats.cpp
  const Application *findRepeat(const Application &New);
  void suggestStops(const Application &New);
  void remember(Application New);
  void equateRepeat(const Application &New);
  Linear getCarriedResult(const Application &Load);
  void bringCarried(const Value *Owner, Way &W);
  void carry(const Value *Owner, std::vector<Way> &Ways);
  bool traceBack(const Application &Load, const Application &Origin,
                 std::vector<std::pair<const Value *, Application>> &Path);
  void addCarried(Join &J, const Application &New);
  void carryRotated(Join &J, std::vector<Application> &Loads);
  void findCarried(const Proofs &Found);
  void forgetLoads(Instruction &Writer);

  // Products.cpp
  void boundProduct(Point *At, const Product &P);
  void noteProduct(const Product &P);
  void reviewProducts(Point *At, const Linear &Condition);
  std::optional<Linear> multiply(BinaryOperator &I);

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
  void findSignedVariables();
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
  Linear evaluateAnd(BinaryOperator &I);
  std::optional<Linear> boundBits(BinaryOperator &I);
  std::optional<Linear> evaluateBits(BinaryOperator &I);
  std::optional<Linear> evaluateArithmetic(BinaryOperator &I);
  Linear evaluateCopy(CallBase &Call);
  std::optional<Linear> evaluateCall(CallBase &Call);
  std::optional<Linear> evaluateIteratorElement(LoadInst &Load);
  Linear evaluateChoice(Instruction &I, Value *Condition);
  Linear abbreviate(Instruction &I, const Linear &Form);
  Linear evaluate(Instruction &I);
  bool assume(Point *At, CmpInst::Predicate Test, Value *Left, Value *Right);
  bool assumeCases(Point *At, SwitchInst &Switch, BasicBlock *To);
  bool assume(Point *At, Value *Condition, bool Holds, unsigned Depth = 0);

  // Joins.cpp
  void suggest(const Linear &Fact);
  Shape *addShape(Join &J, Linear Form, std::optional<Integer> Threshold = {});
  void addProportions(Join &J);
  void addSliceShapes(Join &J, const Linear &Start, const Linear &Length,
                      const Linear &Extent);
  void addBasicShapes(Join &J, bool IsLoop);
  Integer getCommonStride(Atom Slot, ArrayRef<Way> Ways, Integer Stride,
                          Integer Residue) const;
  void findStrides(Join &J, bool IsLoop);
  bool confirmStrides(Join &J);
  bool isAvailable(Atom A, const Value *Owner) const;
  void merge(const Value *Owner, std::vector<Way> Ways, bool IsLoop);
  /// \p Choices are points, each with the number that is chosen there.
  Linear choose(Instruction &I, ArrayRef<std::pair<Point *, Linear>> Choices,
                bool IsSigned);
  Way getWay(BasicBlock &From, BasicBlock &To);
  bool enter(BasicBlock &BB);
  void loosen(Shape &S, const Integer &Needed) const;
  bool deservesCases(const Shape &S) const;
  bool confirmLoop(BasicBlock &Head);
  Interval followRounds(const Join &J, Atom Slot, uint64_t Rounds);
  void keepProofs(const Proofs &Found);
  void startAfresh(bool KeepsGuesses);

  // Modes.cpp
  void noteEqualityTest(const Linear &Gap);
  bool addModes();
  bool admit(Mode &M, ArrayRef<Way> Ways, bool AreReturns);
  void assumeModes(const Value *Owner);
  bool confirmModes(Join &J);

  // Termination.cpp
  void noteProgress(BasicBlock &Exit);
  std::optional<uint64_t> countDown(const Join &Head, bool SplitsCases);
  std::optional<uint64_t> countClearedBits(BasicBlock &Head);
  std::optional<uint64_t> countRounds(BasicBlock &Head);

  Function &F;
  const Claims &Wanted;
  DominatorTree Dominators;
  LoopInfo Loops;
  std::vector<BasicBlock *> Order;
  /// The same blocks: those of each outermost loop, and each other one alone.
  std::vector<SmallVector<BasicBlock *, 1>> Regions;
  DenseMap<const BasicBlock *, unsigned> Numbers;
  DenseSet<const Value *> Relevant, MostlySigned;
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
  /// The upper bounds that any atom is compared with, and the lower ones
  /// negated.
  std::set<Integer> Landmarks[2];
  /// Where the byte that an atom stands for may have been read.
  DenseMap<Atom, SmallVector<Reading, 1>> Readings;
  /// The earlier result that an atom repeats.
  DenseMap<Atom, Linear> Aliases;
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
  std::vector<Product> Products;
  /// Those that still hold, and all that there have been.
  std::vector<Application> Applications, History;
  unsigned Transients = 0, NumFamilies = 0;
};

} // namespace llvm::bpf::prove

#endif // LLVM_LIB_TARGET_BPF_PROVE_INTERPRETER_H
