//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One walk through a program. A method that returns a bool returns false if the
// path cannot go on, and has then put the reason into the verdict.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_BPF_VERIFIER_WALKER_H
#define LLVM_LIB_TARGET_BPF_VERIFIER_WALKER_H

#include "Kernel/Kfuncs.h"
#include "Verifier/Checkpoints.h"
#include "Verifier/Describe.h"
#include "Verifier/Fields.h"
#include "Verifier/Liveness.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"
#include <map>

namespace llvm::bpf::model {

/// A read or write of memory, by an instruction or by a function of the kernel.
struct Access {
  /// The register with the pointer.
  unsigned Base;
  /// From the pointer.
  int64_t Offset;
  int64_t Size;
  bool Reads, Writes;
};

/// What a function of the program's expects in a register.
struct Parameter {
  enum Kind : uint8_t { Number, Context, Memory, Dynptr, Object, Arena };
  Kind Takes = Number;
  uint32_t Flags = 0;
  /// The size of the memory, or the kernel's type.
  uint32_t Detail = 0;
};

/// What the arguments of a call have told so far.
struct CallFacts {
  std::optional<unsigned> Map, Released, NewDynptr;
  /// The reference that the result shares.
  uint32_t Reference = 0;
  Value Dynptr, Iterator;
  std::optional<uint64_t> Constant;
  uint64_t LargestSize = 0;
  std::optional<SpecialField> Field;
};

class Walker {
public:
  Walker(const Program &Code, const VerifierOptions &Options, const Flow &Facts,
         const Assignment &Fixed);

  using Observer = function_ref<void(unsigned Step, unsigned At,
                                     const State &Before, const State &After)>;
  Verdict run(Observer Watch = nullptr);

  /// After a rejection: whether other settings might avoid it.
  bool restsOnLoader() const { return Now.RestsOnLoader; }
  ArrayRef<Setting> getSettingsRead() const { return Now.Settings; }
  /// Those that were compared with something that the loader knows.
  ArrayRef<uint64_t> getComparedConstants() const { return ComparedConstants; }

private:
  // Walker.cpp
  /// In a survey, so many stand for any number that a setting gives a loop.
  static constexpr unsigned MostSurveyedRounds = 1024;
  bool excuseFault();
  bool walkFunction(unsigned Function, Observer Watch);
  bool walkPath(Observer Watch);
  bool step(Slot I);
  /// Queues a copy of the state, which goes on at \p Target.
  State *fork(unsigned Target);
  State &postpone(const State &Later);
  bool fail(Fault Kind, const Twine &Reason);
  bool fail(Fault Kind, unsigned Register, const Twine &Predicate);
  /// For a value that is not the pointer that \p Wanted describes.
  bool failKind(unsigned Register, const Twine &Wanted);
  /// Where the walk can go on only by a guess, tells whether it may.
  bool mayGuess();
  bool giveUp(const Twine &Lack);
  /// The walk goes on, but can no longer end with an acceptance.
  void doubt(const Twine &Lack);
  void needKernelTypes();

  bool has(Capability Wanted) const { return Kernel.has(Wanted); }
  Value &reg(unsigned R) { return Now.top().Registers[R]; }
  bool read(unsigned R) {
    Points->Reads.set(reg(R).Read);
    return !reg(R).is(ValueKind::Unset) ||
           fail(Fault::UnsetValue, R, "is used before it is set");
  }
  /// Each puts a value into a register: a copy, or one that is made here.
  void copy(unsigned R, const Value &V) { (reg(R) = V).Read = 0; }
  void define(unsigned R, const Value &V) {
    copy(R, V);
    reg(R).Source = At;
  }
  void needPrecision(const Value &V) {
    if (V.isScalar())
      Points->Precision.set(V.Precise);
    Now.RestsOnLoader |= V.has(Value::FromLoader);
  }
  void noteInHistory() { Now.HistoryLength += !std::exchange(IsNoted, true); }
  uint32_t makeId() { return ++LastId; }

  // Operations.cpp
  void link(Value &Original);
  bool move(Slot I);
  bool forkOnMask(unsigned Register);
  bool calculate(Slot I);
  void calculateNumber(Slot I, const Value &Operand);
  bool offsetPointer(Slot I, Value Pointer, Value Amount);
  bool checkSaneOffset(const Value &V, unsigned Register);
  bool checkMapAllowed(unsigned Index);
  bool loadWide(Slot I);
  bool loadKernelSymbol(Slot I, const Reference &Symbol);
  bool loadLegacy(Slot I);
  std::optional<uint64_t> findFixed(uint64_t Key) const;
  Value readSetting(Given Found, const Number &Range);
  Value readImmediate(Slot I);

  // Branches.cpp
  std::optional<bool> decidePointers(Condition Test, const Value &Left,
                                     const Value &Right) const;
  void sharePrecision(Value &Left, Value &Right);
  void narrow(State &S, Slot I, Condition Test, const Value &Immediate);
  void spreadBounds(State &S, const Value &Known);
  void settleNull(State &S, Value Pointer, bool IsNull);
  void noteTestOfSetting(const Value &Setting, const Value &Other);
  bool branch(Slot I);
  bool jumpThroughTable(Slot I);
  bool mayGoto(Slot I);

  // Memory.cpp
  bool load(Slot I);
  bool store(Slot I);
  bool atomic(Slot I);
  bool checkSamePointerKind(unsigned Base);
  /// \p Data is what is written, and receives what is read.
  bool access(const Access &A, Value &Data);
  bool accessIndirectly(const Access &A);
  bool startsBeforeObject(const Value &Pointer) const;
  bool checkBounds(const Access &A, int64_t Size, const Twine &Name);
  bool checkMemory(const Access &A);
  bool checkPacket(const Access &A);
  bool checkMapValue(const Access &A);
  bool accessMapValue(const Access &A, Value &Data);
  void readConstant(const Access &A, Value &Data);
  bool accessField(const Access &A, std::optional<ContextField> Field,
                   StringRef Owner, Value &Data);
  bool checkUnmoved(unsigned Register);
  std::string describe(const Access &A) const;

  // Stack.cpp
  /// The offsets of the first byte that may be touched, and after the last.
  struct StackSpan {
    Frame *In;
    int64_t Begin, End;
    /// Whether the frame had to grow for it.
    bool IsNew = false;
  };
  std::optional<StackSpan> locate(const Access &A);
  bool readStack(const Access &A, Value &Data);
  bool writeStack(const Access &A, Value &Data);
  bool writeStackSomewhere(const Access &A, StackSpan Span, const Value &Data);
  bool isTracked(const Value &Data) const;
  bool fill(const Access &A, StackSpan Span, Value &Data);
  bool storeInSlot(const Access &A, StackSpan Span, Value &Data);
  unsigned getFrameSize(unsigned Function) const;
  void spill(StackSlot &S, unsigned Size, Value &Data);
  bool clearReserved(Frame &F, unsigned Index);
  bool checkReadable(const Access &A, StackSpan Span);
  bool passStack(const Access &A, bool IsOverwritten);
  bool checkStackDepth();
  bool checkChain(unsigned Function, unsigned Depth, unsigned Frames,
                  bool HasTailCalls, SmallVectorImpl<unsigned> &Calls);

  // Objects.cpp
  const Types &getTypes(const Value &Object) const {
    return Object.has(Value::Allocated) ? *Code.OwnTypes : *Code.KernelTypes;
  }
  Value makeObject(StringRef Structure, uint32_t Flags) const;
  bool pointsTo(const Value &Pointer, StringRef Structure) const;
  const Types::Type *findAttachPrototype() const;
  bool accessArguments(const Access &A, Value &Data);
  bool readArgument(const Access &A, const Types::Member &Argument,
                    unsigned Index, Value &Data);
  bool accessObject(const Access &A, const Value &Pointer, Value &Data);
  uint32_t getTrust(const Value &Owner, StringRef Structure, StringRef Field,
                    uint32_t Tags) const;
  bool isTrusted(const Value &V) const;
  bool isInRcuSection() const;
  ArrayRef<SpecialField> getFields(const Value &Pointer);
  const SpecialField *findField(const Value &Pointer, int64_t Offset = 0);
  bool checkNoField(const Access &A);
  Value makeKeptPointer(const SpecialField &Field) const;
  bool accessKeptPointer(const Access &A, const SpecialField &Field,
                         Value &Data);

  // Calls.cpp
  bool call(Slot I);
  bool guessCall(const Reference &Target);
  bool callFunction(unsigned Function);
  bool callGlobal(unsigned Function);
  bool getParameters(unsigned Function, SmallVectorImpl<Parameter> &Found);
  bool passParameter(unsigned Register, const Parameter &Wanted);
  bool enterGlobal(unsigned Function);
  unsigned getMostFrames() const {
    return MaxCallFrames << has(Capability::DeeperCalls);
  }
  Frame *pushFrame(State &S, unsigned Function, Frame::Role Is);
  bool callBack(unsigned Register, ArrayRef<Value> Arguments);
  bool callLater(unsigned Register, unsigned Map, bool MaySleep);
  void clobberArguments(Frame &F);
  void loseTrackOfFrame();
  bool returnToCaller();
  bool returnsNothing() const;
  bool checkResult(int64_t Min, int64_t Max, bool Is32Bit, const Twine &Whose);
  bool exitProgram();

  // Arguments.cpp
  bool passMemory(unsigned Register, int64_t Size, HelperArgument How,
                  bool IsExact = true);
  bool passSizedMemory(unsigned Register, HelperArgument Memory,
                       bool MayBeEmpty, CallFacts &Call);
  bool passObject(unsigned Register, StringRef Structure);
  bool passTrusted(unsigned Register, bool MayBeNull, bool AllowsRcu);
  bool passMapData(unsigned Register, HelperArgument Wanted,
                   const MapDefinition &Map);
  bool passField(unsigned Register, SpecialField::Kind Kind, CallFacts &Call);
  bool passString(unsigned Register);
  bool passConstant(unsigned Register, CallFacts &Call);
  bool passSocket(unsigned Register, HelperArgument::Kind Takes);
  bool passArgument(unsigned Register, const HelperPrototype &Helper,
                    CallFacts &Call);

  // HelperCalls.cpp
  bool checkCallable(Availability Is);
  bool checkHelperExists(unsigned Id);
  bool checkMaySleep();
  bool callHelper(unsigned Id);
  bool applyHelper(unsigned Id, CallFacts &Call);
  bool callHelperCallback(unsigned Id, const CallFacts &Call);
  bool callTail(const CallFacts &Call);
  void finishCall(Frame &Caller, Value Returned);
  std::optional<uint64_t> findConstantKey();
  Value lookUp(unsigned Id, const CallFacts &Call, bool MayBeNull);
  Value getHelperResult(unsigned Id, const HelperPrototype &Helper,
                        const CallFacts &Call);

  // KfuncCalls.cpp
  struct Kfunc;
  bool callKfunc(const Reference &Target);
  bool passKfuncArgument(const Kfunc &F, unsigned Index, CallFacts &Call);
  bool passIterator(const Kfunc &F, unsigned Register,
                    const Types::Type &Iterator, CallFacts &Call);
  Value makeNode(const SpecialField &Root) const;
  bool passKernelStructure(const Kfunc &F, unsigned Index, CallFacts &Call);
  bool passGraphArgument(const Kfunc &F, unsigned Register, bool IsRoot,
                         CallFacts &Call);
  bool insertNode(const Kfunc &F, const CallFacts &Call);
  bool applyKfunc(const Kfunc &F, CallFacts &Call);
  std::optional<Value> getSpecialResult(const Kfunc &F, const CallFacts &Call);
  Value getKfuncResult(const Kfunc &F, const CallFacts &Call);

  // Resources.cpp
  uint32_t acquire();
  bool release(uint32_t Reference);
  bool releaseArgument(unsigned Register);
  void invalidate(uint32_t Why, function_ref<bool(const Value &)> IsVoid);
  void movePacket();
  bool checkNothingHeld(const Twine &Where);
  bool hasLock(const Value &Pointer);
  bool lock(unsigned Register);
  bool unlock(unsigned Register);
  bool endRcuSection();
  /// The first of the slots that an object of \p Size bytes takes.
  StackSlot *findSlots(unsigned Register, unsigned Size);
  bool reserve(unsigned Register, unsigned Size, const Value &Held);
  void unreserve(StackSlot *First, unsigned Size);
  bool passDynptr(unsigned Register, bool IsNew, CallFacts &Call);
  bool makeDynptr(unsigned Register, DynptrKind Kind, uint32_t Reference);
  bool advanceIterator(const Value &Pointer);

  const Program &Code;
  const VerifierOptions &Options;
  const KernelVersion Kernel;
  const ProgramKind &Kind;
  const Flow &Facts;
  const Assignment &Fixed;
  const Types::Type *const AttachPrototype = findAttachPrototype();

  State Now;
  /// The slot of the current instruction. Now.At is already that of the next.
  unsigned At = 0;
  /// The function of the kernel's or the global one that is being called.
  StringRef Callee;
  bool HasEnded = false, IsNoted = false;
  /// The paths that wait. Those after them are kept for their memory.
  std::vector<State> Pending;
  size_t NumPending = 0;
  std::optional<Checkpoints> Points;
  std::optional<Liveness> Live;
  unsigned Jumps = 0;
  uint32_t LastId = 0;

  /// Steps that follow each other on a path, and the stretch before them.
  struct Stretch {
    unsigned Begin, End, Previous;
  };
  std::vector<Stretch> Stretches = {{}};
  unsigned StretchBegin = 0;

  /// For each load and store, the kind of pointer that it has seen, and the
  /// view if that is a socket.
  std::vector<std::pair<ValueKind, uint32_t>> PointerKinds;
  BitVector IsCalled, IsAsync;
  /// The functions in which the kernel must keep the spills around fast calls.
  BitVector KeepsFastcallSpills;
  std::map<uint32_t, SpecialFields> FieldsByType;
  DenseSet<std::tuple<unsigned, unsigned, unsigned>> CheckedChains;
  SmallVector<uint64_t> ComparedConstants;
  /// In a survey, the setting that each slot has loaded.
  DenseMap<unsigned, uint64_t> KeysLoaded;
  /// The first thing that the model lacked, and where.
  std::optional<std::pair<std::string, unsigned>> Doubt;
  Verdict Result;
};

} // namespace llvm::bpf::model

#endif // LLVM_LIB_TARGET_BPF_VERIFIER_WALKER_H
