//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reports what is left after the expansions that BPF cannot do.
//
// Each such thing gets one error, at its place in the source and with advice.
// A function that has one loses its body, so the code generator never meets it.
//
//===----------------------------------------------------------------------===//

#include "Expand/Expansions.h"
#include "Expand/Functions.h"
#include "Expand/Queries.h"
#include "Kernel/Limits.h"
#include "Kernel/ProgramTypes.h"
#include "Kernel/Symbols.h"
#include "Support/Diagnostics.h"
#include "Support/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::bpf;

static bool isKernelConvention(CallingConv::ID Convention) {
  return Convention == CallingConv::C || Convention == CallingConv::Fast;
}

/// What keeps a function from taking its arguments and giving its result in
/// registers, as the end of a sentence about it; or an empty string.
static std::string describeSignature(Type *Result, ArrayRef<Type *> Parameters,
                                     const DataLayout &DL,
                                     unsigned Limit = NumArgumentRegisters) {
  uint64_t Registers = 0;
  for (Type *Parameter : Parameters)
    Registers += countRegisters(Parameter, DL);
  if (Registers > Limit)
    return "needs " + utostr(Registers) + " registers for its arguments";
  return countRegisters(Result, DL) > 1 ? "returns more than 64 bits" : "";
}

static std::string describeDefinition(const Function &F) {
  std::string Name = "'" + F.getName().str() + "'";
  if (!isKernelConvention(F.getCallingConv()))
    return "BPF has one calling convention; remove the attribute that gives " +
           Name + " another";
  std::string Fault =
      F.isVarArg() ? "is variadic"
      : F.hasStructRetAttr()
          ? "returns a struct"
          : describeSignature(F.getReturnType(), F.getFunctionType()->params(),
                              F.getDataLayout());
  if (Fault.empty())
    return "";
  bool IsProgram = !F.hasLocalLinkage() && isProgramSection(F.getSection());
  bool IsPassedOn = F.hasLocalLinkage() || F.hasAddressTaken();
  return Name + " " + Fault + ", but " +
         (IsProgram    ? "a program"
          : IsPassedOn ? "a function whose address is passed on"
                       : "a global function") +
         " keeps the kernel's calling convention of at most 5 argument "
         "registers and one scalar result; " +
         (IsProgram || IsPassedOn ? "pass" : "make it static, or pass") +
         " a pointer to a struct";
}

/// Intrinsics that need a runtime or a processor which BPF does not have.
static constexpr StringLiteral ForeignFamilies[] = {"alloc.token.",
                                                    "asan.",
                                                    "call.preallocated.",
                                                    "coro.",
                                                    "eh.",
                                                    "experimental.gc.",
                                                    "experimental.patchpoint",
                                                    "experimental.stackmap",
                                                    "gc",
                                                    "hwasan.",
                                                    "instrprof.",
                                                    "loop.decrement",
                                                    "ptrauth.",
                                                    "set.loop.",
                                                    "start.loop.",
                                                    "swift.",
                                                    "test.set.loop.",
                                                    "test.start.loop.",
                                                    "type.checked.",
                                                    "vscale"};

static std::string describeIntrinsic(const IntrinsicInst &Call) {
  StringRef Name = Intrinsic::getBaseName(Call.getIntrinsicID());
  switch (Call.getIntrinsicID()) {
  case Intrinsic::returnaddress:
  case Intrinsic::addressofreturnaddress:
    return "a BPF program cannot read its return address; use "
           "bpf_get_func_ip() or bpf_get_stack() for the traced code's";
  case Intrinsic::frameaddress:
  case Intrinsic::sponentry:
  case Intrinsic::localaddress:
  case Intrinsic::eh_dwarf_cfa:
    return "a BPF program has no frame address; take the address of a local "
           "variable instead";
  case Intrinsic::eh_sjlj_setjmp:
  case Intrinsic::eh_sjlj_longjmp:
  case Intrinsic::eh_return_i32:
  case Intrinsic::eh_return_i64:
  case Intrinsic::eh_unwind_init:
    return "BPF cannot jump out of a function; return an error code instead";
  case Intrinsic::readcyclecounter:
  case Intrinsic::readsteadycounter:
    return "BPF has no cycle counter; call bpf_ktime_get_ns() instead";

  case Intrinsic::clear_cache:
  case Intrinsic::thread_pointer:
  case Intrinsic::init_trampoline:
  case Intrinsic::adjust_trampoline:
  case Intrinsic::localescape:
  case Intrinsic::localrecover:
  case Intrinsic::stackaddress:
  case Intrinsic::stackguard:
  case Intrinsic::stackprotector:
  case Intrinsic::get_dynamic_area_offset:
  case Intrinsic::get_rounding:
  case Intrinsic::set_rounding:
  case Intrinsic::get_fpenv:
  case Intrinsic::set_fpenv:
  case Intrinsic::reset_fpenv:
  case Intrinsic::get_fpmode:
  case Intrinsic::set_fpmode:
  case Intrinsic::reset_fpmode:
  case Intrinsic::sdiv_fix:
  case Intrinsic::sdiv_fix_sat:
  case Intrinsic::udiv_fix:
  case Intrinsic::udiv_fix_sat:
  case Intrinsic::memcpy_element_unordered_atomic:
  case Intrinsic::memmove_element_unordered_atomic:
  case Intrinsic::memset_element_unordered_atomic:
  case Intrinsic::vastart:
  case Intrinsic::pcmarker:
  case Intrinsic::ssa_copy:
    break;
  default:
    if (Call.getCalledFunction()->isTargetIntrinsic()
            ? Name.starts_with("llvm.bpf.")
            : none_of(ForeignFamilies, [&](StringRef Family) {
                return Name.substr(strlen("llvm.")).starts_with(Family);
              }))
      return "";
  }
  return "BPF has nothing like '" + Name.str() +
         "'; remove the builtin or the option that asks for it";
}

static std::string describeMissingMath(StringRef Name) {
  return "BPF has no math library to supply '" + Name.str() +
         "' for this type; compute it with + - * /, or use a table";
}

/// Whether \p Name is in <math.h>, for any of the three types.
static bool isMathRoutine(StringRef Name) {
  static constexpr StringLiteral Routines[] = {
      "acos",      "acosh",  "asin",    "asinh",     "atan",       "atan2",
      "atanh",     "cbrt",   "cos",     "cosh",      "erf",        "erfc",
      "exp",       "exp10",  "exp2",    "expm1",     "fdim",       "fma",
      "frexp",     "hypot",  "ilogb",   "ldexp",     "lgamma",     "llrint",
      "llround",   "log",    "log10",   "log1p",     "log2",       "logb",
      "lrint",     "lround", "modf",    "nextafter", "nexttoward", "pow",
      "remainder", "remquo", "scalbln", "scalbn",    "sin",        "sincos",
      "sinh",      "tan",    "tanh",    "tgamma"};
  return is_contained(Routines, Name) ||
         ((Name.consume_back("f") || Name.consume_back("l")) &&
          is_contained(Routines, Name));
}

static std::string describeCall(const CallBase &Call) {
  if (const auto *Builtin = dyn_cast<IntrinsicInst>(&Call))
    return describeIntrinsic(*Builtin);
  if (Call.isInlineAsm())
    return "";
  if (Call.isMustTailCall())
    return "BPF has no tail call of a function; remove 'musttail', or use "
           "bpf_tail_call() to go to another program";

  const auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
  std::string Name =
      Callee ? "'" + Callee->getName().str() + "'" : "the called function";
  if (Callee && Callee->isIntrinsic())
    return "LLVM has no intrinsic " + Name + "; check its spelling";
  if (getLibraryRoutine(Call).starts_with("__atomic_"))
    return "BPF has atomic operations only on aligned objects of 1, 2, 4 or 8 "
           "bytes; protect this one with a bpf_spin_lock";
  if (StringRef Routine = getLibraryRoutine(Call);
      isMathRoutine(Routine) &&
      any_of(Call.getFunctionType()->params(),
             [](Type *Ty) { return Ty->isFloatingPointTy(); }))
    return describeMissingMath(Routine);
  // Clang calls these to multiply and divide complex numbers.
  if (is_contained({"__mulsc3", "__muldc3", "__divsc3", "__divdc3"},
                   getLibraryRoutine(Call)))
    return "BPF has no library for complex numbers; compile with "
           "-fcx-limited-range";
  if (!isKernelConvention(Call.getCallingConv()))
    return "BPF has one calling convention; remove the attribute that gives " +
           Name + " another";

  SmallVector<Type *> Types;
  bool PassesStruct = false;
  for (const Use &Operand : Call.args()) {
    Types.push_back(Operand->getType());
    PassesStruct |= Call.isPassPointeeByValueArgument(Operand.getOperandNo());
  }
  bool IsKfunc = Callee && isKernelSymbol(*Callee);
  std::string Fault =
      PassesStruct ? "takes a struct of more than 16 bytes by value"
                   : describeSignature(
                         Call.getType(), Types, Call.getDataLayout(),
                         IsKfunc ? MaxKfuncArguments : NumArgumentRegisters);
  if (Fault.empty())
    return "";
  if (IsKfunc)
    return Name + " " + Fault + ", but a kfunc takes at most " +
           utostr(MaxKfuncArguments) +
           " words and returns one scalar; declare it as the kernel does";
  return Name + " " + Fault +
         ", but a function outside this file keeps the kernel's calling "
         "convention of at most 5 argument registers and one scalar result; "
         "pass a pointer to a struct";
}

static std::string describeFloatingPoint(const Instruction &I) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I)) {
    if (isa<ConstrainedFPIntrinsic>(Call))
      return "BPF's floating point has one rounding mode and no exceptions; "
             "compile without strict floating-point semantics";
    StringRef Name = Intrinsic::getBaseName(Call->getIntrinsicID());
    return describeMissingMath(Name.substr(5));
  }
  return "BPF has no floating-point type wider than 64 bits; use 'double'";
}

namespace {
class Checker {
public:
  Checker(Module &M, const ExpansionContext &Context);
  /// Reports what is wrong with \p F. Returns whether its body must go.
  bool check(Function &F);

private:
  void addUsers(Value &V, const std::string &Problem);
  std::string describe(const Instruction &I) const;

  const ExpansionContext &Context;
  /// Instructions that use a constant which BPF cannot have.
  DenseMap<const Value *, std::string> BadUses;
};
} // namespace

Checker::Checker(Module &M, const ExpansionContext &Context)
    : Context(Context) {
  for (GlobalVariable &Variable : M.globals())
    if (Variable.isThreadLocal())
      addUsers(Variable, "BPF has no thread-local variables such as '" +
                             Variable.getName().str() +
                             "'; use a per-CPU map or task storage");
}

void Checker::addUsers(Value &V, const std::string &Problem) {
  for (User *U : V.users())
    if (isa<Instruction>(U))
      BadUses[U] = Problem;
    else if (!isa<GlobalValue>(U))
      addUsers(*U, Problem);
}

std::string Checker::describe(const Instruction &I) const {
  if (!BadUses.empty() && BadUses.contains(&I))
    return BadUses.lookup(&I);
  if (I.isAtomic())
    return describeUnsupportedAtomic(I, Context);
  if (isFloatingPointOperation(I))
    return describeFloatingPoint(I);
  if (isa<InvokeInst, ResumeInst>(I))
    return "BPF has no exceptions; compile with -fno-exceptions";
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return describeCall(*Call);
  if (const auto *Slot = dyn_cast<AllocaInst>(&I);
      Slot && !Slot->isStaticAlloca())
    return "a BPF stack frame has a fixed size, and this variable-length "
           "array or alloca is not known to stay within " +
           utostr(getStackLimit()) +
           " bytes; compare its length with a constant first, or give it a "
           "fixed size";
  return "";
}

bool Checker::check(Function &F) {
  if (std::string Problem = describeDefinition(F); !Problem.empty()) {
    reportError(F, DebugLoc(), Problem);
    return true;
  }
  bool MustGo = false;
  StringSet<> Reported;
  for (Instruction &I : instructions(F)) {
    std::string Problem = describe(I);
    if (Problem.empty())
      continue;
    MustGo = true;
    // A function with a wrong signature has its own error.
    if (const auto *Call = dyn_cast<CallInst>(&I))
      if (const Function *Callee = Call->getCalledFunction();
          Callee && !Callee->isDeclaration() &&
          !describeDefinition(*Callee).empty())
        continue;
    // Unrolling makes many instructions of one line.
    const DebugLoc &Location = I.getDebugLoc();
    bool IsPerFunction = !Location || isa<InvokeInst, ResumeInst>(I);
    if (Reported
            .insert(Problem + utostr(IsPerFunction ? 0 : Location.getLine()))
            .second)
      reportError(I, Problem);
  }
  return MustGo;
}

bool bpf::rejectUnsupported(Module &M, ExpansionContext &Context) {
  Checker Check(M, Context);
  SmallVector<Function *> Rejected;
  for (Function &F : M)
    if (!F.isDeclaration() && Check.check(F))
      Rejected.push_back(&F);

  discardBodies(M, Rejected);
  return !Rejected.empty();
}
