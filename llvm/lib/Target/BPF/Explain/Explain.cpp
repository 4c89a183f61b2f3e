//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A message has the fault at its line. Its notes tell where the value came
// from, how the program gets there, and what to do.
//
//===----------------------------------------------------------------------===//

#include "Explain/Explain.h"
#include "Explain/Costs.h"
#include "Explain/Cures.h"
#include "Explain/Expressions.h"
#include "Explain/Returns.h"
#include "Kernel/Helpers.h"
#include "Kernel/Prototypes.h"
#include "Verifier/Describe.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::explain;
using namespace llvm::bpf::model;

namespace {
class Explainer {
public:
  Explainer(const Program &Code, const Verdict &Result, Sources &Source)
      : Code(Code), Result(Result), Source(Source), Culprit(Result.Culprit) {}

  Message run();

private:
  std::optional<unsigned> findLocated(unsigned At) const;
  Place getPlace(unsigned At);
  std::string getCallee(unsigned At) const;
  std::string findName(unsigned Register);
  std::string getSubject();
  void note(unsigned At, const Twine &Text);
  void noteOrigin();
  void noteNumber(unsigned At, StringRef Role);
  void noteCause();
  void noteBranches();
  void noteCalls();
  void noteCosts();

  const Program &Code;
  const Verdict &Result;
  Sources &Source;
  const Value &Culprit;
  Message Said;
  std::string Name;
};
} // namespace

/// Code that was merged has no line. The path that led to it has.
std::optional<unsigned> Explainer::findLocated(unsigned At) const {
  auto HasLine = [&](unsigned Slot) {
    const SourceLine *Line = Code.getLineAt(Slot);
    return Line && Line->Line;
  };
  if (HasLine(At))
    return At;
  bool IsBefore = false;
  for (Verdict::Step S : reverse(Result.Trail)) {
    IsBefore |= S.At == At;
    if (IsBefore && HasLine(S.At))
      return unsigned(S.At);
  }
  return std::nullopt;
}

static bool isInRustLibrary(const Place &Where) {
  return StringRef(Where.File).ends_with(".rs") &&
         StringRef(Where.File).contains("/library/core/");
}

Place Explainer::getPlace(unsigned At) {
  At = findLocated(At).value_or(At);
  Place Where = Source.getPlace(Code, At);
  if (isInRustLibrary(Where))
    for (const Note &Call : Source.getInlinedCalls(Code, At))
      if (!isInRustLibrary(Call.Where))
        return {Call.Where.File, Where.Function, Call.Where.Line,
                Call.Where.Column};
  return Where;
}

/// Empty if the instruction is no call.
std::string Explainer::getCallee(unsigned At) const {
  Slot I = Code.Code[At];
  if (!isJump(I, JumpOp::Call))
    return "";
  auto Found = Code.References.find(At);
  if (Found == Code.References.end()) {
    const HelperPrototype *Helper =
        getPrototype(I.Imm, *Code.Kind, NewestKernel);
    return Helper ? Helper->Name.str() : "";
  }
  const Reference &Target = Found->second;
  return Target.Is == Reference::Function
             ? Code.Functions[Target.Index].Name.str()
             : Target.Name;
}

std::string Explainer::findName(unsigned Register) {
  unsigned At = *Result.At;
  Slot I = Code.Code[At];
  Place Here = Source.getPlace(Code, At);
  StringRef Words;
  if (isJump(I, JumpOp::Call))
    Words =
        findArgument(Here.Text, Here.Column - 1, getCallee(At), Register - 1);
  else if (Result.Kind == Fault::UnboundedOffset)
    Words = findIndex(Here.Text, Here.Column - 1);
  else if (!isAlu(I) &&
           is_contained({Fault::MemoryBounds, Fault::StackBounds}, Result.Kind))
    Words = findAccess(Here.Text, Here.Column - 1);
  else if (!isJump(I) && !isAlu(I) &&
           Register == (getClass(I) == OpClass::Ldx ? I.Src : I.Dst))
    Words = findPointer(Here.Text, Here.Column - 1);
  if (!Words.empty())
    return Words.str();
  if (std::string Variable = Source.getVariable(Code, At, Register);
      !Variable.empty() || Register != Result.Subject ||
      Culprit.has(Value::Stale | Value::Released))
    return Variable;
  Place Origin = Source.getPlace(Code, Culprit.Source);
  return findAssigned(Origin.Text, Origin.Column - 1).str();
}

std::string Explainer::getSubject() {
  Slot I = Code.Code[*Result.At];
  if (isJump(I, JumpOp::Exit))
    return "the result";
  Name = findName(*Result.Subject);
  if (!Name.empty())
    return "'" + Name + "'";
  if (isJump(I, JumpOp::Call))
    return formatv("argument {0} of {1}()", *Result.Subject,
                   getCallee(*Result.At));
  if (std::string Maker = getCallee(Culprit.Source);
      !Maker.empty() && !Culprit.has(Value::Stale | Value::Released))
    return "the result of " + Maker + "()";
  return Result.Kind == Fault::UnboundedOffset ? "an offset"
         : Result.Kind == Fault::UnsetValue    ? "a value"
                                               : "the pointer";
}

void Explainer::note(unsigned At, const Twine &Text) {
  Said.Notes.push_back({getPlace(At), Text.str()});
}

void Explainer::noteNumber(unsigned At, StringRef Role) {
  Slot I = Code.Code[At];
  if (std::string Maker = getCallee(At); !Maker.empty())
    return note(At, Role + " comes from " + Maker + "()");
  if (getClass(I) != OpClass::Ldx)
    return;
  Place Here = Source.getPlace(Code, At);
  StringRef Words = findAccess(Here.Text, Here.Column - 1);
  note(At, Role + " is read " +
               (Words.empty() ? "here" : "from '" + Words.str() + "'") +
               "; the kernel knows nothing of what memory holds");
}

void Explainer::noteOrigin() {
  unsigned At = Culprit.Source;
  std::string Maker = getCallee(At);
  Slot I = Code.Code[At];
  if (Culprit.has(Value::Argument))
    return note(At, "a global function or a callback is verified for any "
                    "arguments, not for those of its callers");
  if (Culprit.has(Value::Stale))
    return note(At, Maker + "() may move the packet");
  if (Culprit.has(Value::Released))
    return note(At, Maker.empty() ? "it ceases to exist here"
                                  : Maker + "() releases it here");
  if (Result.Kind == Fault::NullPointer && !Maker.empty()) {
    if (isHelperCall(I) && I.Imm == MapLookup)
      return note(At, Maker + "() returns null for a missing key");
    if (isHelperCall(I) && I.Imm == RingbufReserve)
      return note(At, Maker + "() returns null when the buffer is full");
    return note(At, Maker + "() may return null");
  }
  if (Result.Kind == Fault::NullPointer && getClass(I) == OpClass::Ldx)
    return note(At, "the kernel may have null here");
  if (Result.SizeRegister) {
    std::string Size = findName(*Result.SizeRegister);
    return note(*Result.At, "that is the greatest value that " +
                                (Size.empty() ? "the size" : "'" + Size + "'") +
                                " is known to stay within");
  }
  if (Culprit.isScalar())
    return noteNumber(At, "the value");
  if (Culprit.IndexSource &&
      is_contained({Fault::MemoryBounds, Fault::StackBounds,
                    Fault::PacketBounds, Fault::PacketOffset},
                   Result.Kind))
    noteNumber(Culprit.IndexSource - 1, "the offset");
}

void Explainer::noteCause() {
  unsigned At = *Result.Cause;
  note(At, getCallee(At) + "() takes it here");
}

/// A test that was merged with the one before it seems to be on that one's
/// line.
static bool hasBorrowedLine(const Program &Code, unsigned Branch) {
  for (unsigned At = Branch;
       At-- && Code.getLineAt(At) == Code.getLineAt(Branch);)
    if (isJump(Code.Code[At]) && !isJump(Code.Code[At], JumpOp::Call))
      return true;
  return false;
}

/// Of the branches that the verifier could not decide, the last few.
void Explainer::noteBranches() {
  constexpr unsigned MostBranches = 3;
  std::optional<unsigned> Since = Result.Cause;
  if (Result.Subject)
    Since = Culprit.Source;
  if (!Since)
    return;
  std::vector<Note> Branches;
  Place Next = Said.Where;
  // The last branch with a line, and how many without one come after it.
  std::optional<Place> Last;
  unsigned Unlocated = 0;
  for (Verdict::Step S : reverse(Result.Trail)) {
    if (S.At == *Since || Branches.size() == MostBranches)
      break;
    const SourceLine *Line = Code.getLineAt(S.At);
    bool IsBranch = S.Forks && !isJump(Code.Code[S.At], JumpOp::Call);
    if (!Line || !Line->Line || (IsBranch && hasBorrowedLine(Code, S.At))) {
      Unlocated += IsBranch && !Last;
      continue;
    }
    if ((Line->Line == Next.Line || (Unlocated && !Last)) && !IsBranch)
      continue;
    Place Here = Source.getPlace(Code, S.At);
    if (IsBranch && Here.File == Next.File && Here.Line != Next.Line &&
        (Last || !Unlocated) && none_of(Branches, [&](const Note &N) {
          return N.Where.isOnLineOf(Here);
        }))
      Branches.push_back(
          {Here,
           formatv("on the path that goes from here to line {0}", Next.Line)});
    if (IsBranch && !Last)
      Last = Here;
    Next = std::move(Here);
  }
  append_range(Said.Notes, reverse(Branches));
  if (!isJump(Code.Code[*Result.At], JumpOp::Exit))
    return;
  std::optional<Place> Return;
  if (Result.Kind == Fault::BadResult)
    Return = findReturnOf(
        Culprit.isConstant()
            ? std::optional(int32_t(Culprit.Range.getConstant()))
            : std::nullopt,
        getPlace(Code.Functions[Code.getFunctionAt(*Result.At)].Begin),
        Said.Where);
  else if (Last)
    Return = findReturnAfter(*Last, Unlocated);
  if (Return)
    Said.Notes.push_back({*Return, "the program leaves here"});
}

void Explainer::noteCalls() {
  auto NoteInlining = [&](unsigned At) {
    for (Note &Call :
         Source.getInlinedCalls(Code, findLocated(At).value_or(At)))
      if (Call.Where.Line && !isInRustLibrary(Call.Where))
        Said.Notes.push_back(
            {Call.Where, "in '" + Call.Text + "', which is inlined here"});
  };
  unsigned At = *Result.At;
  NoteInlining(At);
  for (unsigned Site : reverse(Result.Callers)) {
    StringRef Callee = Code.Functions[Code.getFunctionAt(At)].Name;
    note(Site, "in '" + Callee + "', which is called here");
    NoteInlining(At = Site);
  }
}

void Explainer::noteCosts() {
  constexpr unsigned MostCosts = 3, LeastShare = 20;
  std::vector<Cost> Costs = findCosts(Code, Result);
  for (const Cost &C : ArrayRef(Costs).take_front(MostCosts)) {
    if (C.Instructions < Result.Processed / LeastShare)
      break;
    if (&C == Costs.data())
      Said.Where = getPlace(C.At);
    std::string What =
        C.IsLoop
            ? "this loop"
            : "'" + Code.Functions[Code.getFunctionAt(C.At)].Name.str() + "'";
    note(C.At,
         formatv("{0} is walked {1} times, which takes {2:P0} of the steps",
                 What, C.Entries, double(C.Instructions) / Result.Processed));
  }
  if (Said.Notes.empty())
    Said.Notes.push_back({Said.Where, "the steps are spread over its branches; "
                                      "bpf-verify --profile shows how"});
}

/// An address may be computed well before the access that it is for.
static unsigned findAccessThrough(const Program &Code, unsigned Sum) {
  unsigned Copies = 1 << Code.Code[Sum].Dst;
  for (unsigned At = Sum + 1; At < Code.Functions[Code.getFunctionAt(Sum)].End;
       At += 1 + isWideLoad(Code.Code[At])) {
    Slot I = Code.Code[At];
    auto [Reads, Writes] = getRegisterUse(I);
    unsigned Addresses = isJump(I, JumpOp::Call) ? Reads
                         : isLoad(I)             ? 1 << I.Src
                         : isStore(I)            ? 1 << I.Dst
                                                 : 0;
    if (Copies & Addresses)
      return At;
    Copies = isAlu(I) && (Copies & Reads) ? Copies | Writes : Copies & ~Writes;
  }
  return Sum;
}

/// The longest jump back in the last round. It has the line of the loop, where
/// the verifier may notice the repetition anywhere.
static unsigned findBackEdge(const Program &Code, const Verdict &Result) {
  unsigned Edge = *Result.At, Longest = 0;
  for (size_t Step = Result.Trail.size(); Step > 1; --Step) {
    unsigned From = Result.Trail[Step - 2].At, To = Result.Trail[Step - 1].At;
    Slot I = Code.Code[From];
    if (From > To + Longest && !isJump(I, JumpOp::Call) &&
        !isJump(I, JumpOp::Exit)) {
      Edge = From;
      Longest = From - To;
    }
    if (From == Result.At)
      break;
  }
  return Edge;
}

Message Explainer::run() {
  Said = {getPlace(Result.At.value_or(0)), Result.Reason};
  Said.IsWrongResult = Result.Kind == Fault::MisjudgedCallback;
  if (!Result.At)
    return Said;
  if (Result.Kind == Fault::NullPointer && isAlu(Code.Code[*Result.At]))
    Said.Where = getPlace(findAccessThrough(Code, *Result.At));
  if (Result.Kind == Fault::EndlessLoop)
    Said.Where = getPlace(findBackEdge(Code, Result));
  if (Result.Subject)
    Said.Text = getSubject() + " " + Said.Text;
  if (Result.Kind == Fault::ContextAccess)
    if (StringRef Field = findAccess(Said.Where.Text, Said.Where.Column - 1);
        !Result.Subject && !Field.empty())
      Said.Text += (" ('" + Field + "')").str();

  if (Result.Kind == Fault::TooComplex ||
      Result.Kind == Fault::TooManyBranches) {
    noteCosts();
  } else {
    if (Result.Cause)
      noteCause();
    else if (Result.Subject && Result.Kind != Fault::UnsetValue)
      noteOrigin();
    noteBranches();
    noteCalls();
    if (isAlu(Code.Code[*Result.At]) && Result.Kind == Fault::UnboundedOffset)
      if (unsigned Access = findAccessThrough(Code, *Result.At);
          !getPlace(Access).isOnLineOf(Said.Where))
        note(Access, "the address is used here");
  }
  if (std::string Cure = getCure(Result, Name); !Cure.empty())
    Said.Notes.push_back({Said.Where, Cure});
  return Said;
}

Message explain::explainRejection(const Program &Code, const Verdict &Result,
                                  Sources &Source) {
  return Explainer(Code, Result, Source).run();
}

void Report::add(Message M, StringRef Program,
                 std::optional<KernelVersion> Kernel) {
  auto Same = find_if(Entries, [&](const Entry &E) {
    const Place &Where = E.Said.Where;
    return Where.isOnLineOf(M.Where) &&
           (Where.Line ? Where.Column == M.Where.Column
                       : Where.Function == M.Where.Function) &&
           E.Said.Text == M.Text && E.Kernel == Kernel;
  });
  if (Same == Entries.end())
    Entries.push_back({std::move(M), Kernel, {Program.str()}});
  else
    Same->Programs.push_back(Program.str());
}

std::vector<Message> Report::takeMessages() {
  std::vector<Message> Messages;
  for (Entry &E : std::exchange(Entries, {})) {
    E.Said.Text += "; " +
                   (E.Kernel ? "Linux " + E.Kernel->str() : "the kernel") +
                   (E.Said.IsWrongResult ? " will break '" : " will reject '") +
                   E.Programs[0] + "'";
    if (E.Programs.size() == 2)
      E.Said.Text += " and '" + E.Programs[1] + "'";
    else if (E.Programs.size() > 2)
      E.Said.Text += formatv(" and {0} more programs", E.Programs.size() - 1);
    Messages.push_back(std::move(E.Said));
  }
  return Messages;
}
