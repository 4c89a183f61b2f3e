//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Calls of kernel functions. What an argument must be follows from its type,
// and from the end of its name in the kernel's BTF.
//
//===----------------------------------------------------------------------===//

#include "Verifier/Walker.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::bpf::model;

struct Walker::Kfunc {
  /// Without an `_impl`.
  StringRef Name;
  KfuncTraits Traits;
  const Types &Table;
  const Types::Type &Prototype;
  ArrayRef<Types::Member> Parameters;
  /// If not, the type is the program's declaration, whose names say nothing.
  bool IsKernels;

  bool has(KfuncTraits::Flag Wanted) const { return Traits.has(Wanted); }
  bool isNamed(unsigned Index, StringRef Suffix) const {
    return Index < Parameters.size() &&
           Parameters[Index].Name.ends_with(Suffix);
  }
  const Types::Type &getPointee(uint32_t Pointer) const {
    return Table.stripped(Table.stripped(Pointer).Referent);
  }
  bool isForGraphs() const {
    return Name.starts_with("bpf_list_") || Name.starts_with("bpf_rbtree_");
  }
};

static bool isPlainData(const Types &Table, uint32_t Id) {
  const Types::Type &T = Table.stripped(Id);
  if (T.isArray())
    return T.Count && isPlainData(Table, T.Referent);
  if (!T.isRecord())
    return T.isInteger();
  return all_of(T.Members, [&](const Types::Member &M) {
    return isPlainData(Table, M.Type);
  });
}

bool Walker::passGraphArgument(const Kfunc &F, unsigned Register, bool IsRoot,
                               CallFacts &Call) {
  const Value &V = reg(Register);
  if (IsRoot) {
    if (!passField(Register, SpecialField::Root, Call))
      return false;
    return any_of(Now.Locks,
                  [&](const HeldLock &L) {
                    return L.Target == V.Target && L.Id == V.Id;
                  }) ||
           fail(Fault::Lock, Register,
                "is a list or tree whose lock is not held");
  }
  CallFacts Unused;
  return passField(Register, SpecialField::Node, Unused);
}

/// The program still owns the node while a tree's callback runs.
bool Walker::insertNode(const Kfunc &F, const CallFacts &Call) {
  constexpr unsigned Register = 2;
  uint32_t Owned = reg(Register).Reference;
  if (!Owned)
    return fail(Fault::BadArgument, Register,
                "is a node that the program does not own");
  if (F.Name == "bpf_rbtree_add" && reg(3).is(ValueKind::Function) &&
      !callBack(3, {makeNode(*Call.Field), makeNode(*Call.Field)}))
    return false;
  Now.forEachValue([&](Value &Copy) {
    if (Copy.Reference == Owned) {
      Copy.Reference = 0;
      Copy.Flags |= Value::NonOwning;
    }
  });
  return release(Owned);
}

/// For a pointer that is none of the verifier's special cases.
bool Walker::passKernelStructure(const Kfunc &F, unsigned Index,
                                 CallFacts &Call) {
  unsigned Register = Index + 1;
  const Value &V = reg(Register);
  uint32_t Type = F.Parameters[Index].Type;
  const Types::Type &Pointee = F.getPointee(Type);
  if (V.has(Value::MaybePointer) ||
      (Pointee.isRecord() &&
       (V.is(ValueKind::Object) || V.is(ValueKind::Socket) ||
        V.is(ValueKind::Map)))) {
    bool NeedsTrust = F.has(KfuncTraits::TrustedArguments) ||
                      F.has(KfuncTraits::RcuArguments);
    return (!NeedsTrust || !has(Capability::TrustedPointers) ||
            passTrusted(Register, true, F.has(KfuncTraits::RcuArguments))) &&
           passObject(Register, Pointee.Name);
  }

  HelperArgument How = {HelperArgument::Memory,
                        HelperArgument::MayBeNull | HelperArgument::Reads};
  if (V.is(ValueKind::Stack))
    How.Flags |= HelperArgument::Writes;
  // A kfunc takes untyped memory only with a size.
  bool SeemsSized = !F.IsKernels && V.is(ValueKind::Stack) &&
                    Pointee.isVoid() && Index + 1 < F.Parameters.size() &&
                    F.Table.stripped(F.Parameters[Index + 1].Type).isInteger();
  if (SeemsSized || F.isNamed(Index + 1, "__sz") ||
      F.isNamed(Index + 1, "__szk"))
    return passSizedMemory(Register, How, /*MayBeEmpty=*/true, Call);
  uint32_t Referent = F.Table.stripped(Type).Referent;
  if (isPlainData(F.Table, Referent))
    return (!F.IsKernels && !V.is(ValueKind::Stack)) ||
           passMemory(Register, *F.Table.getSize(Referent), How);
  if (!F.IsKernels)
    return !V.is(ValueKind::Stack) || giveUp("the kernel's types are needed");
  return failKind(Register, "a pointer to a '" + Pointee.Name + "'");
}

bool Walker::passIterator(const Kfunc &F, unsigned Register,
                          const Types::Type &Iterator, CallFacts &Call) {
  uint32_t Type = xxh3_64bits(dropFlavour(Iterator.Name));
  unsigned Size = std::max<unsigned>(Iterator.Size, SlotSize);
  if (F.has(KfuncTraits::IteratorNew) && Register == 1) {
    Value Made = Value::pointer(ValueKind::Iterator, Type);
    Made.Reference = acquire();
    return reserve(Register, Size, Made);
  }
  StackSlot *First = findSlots(Register, Size);
  if (!First)
    return false;
  if (!First->holds(ValueKind::Iterator) || First->Held.Target != Type ||
      !First->Held.Reference)
    return fail(Fault::BadArgument, Register,
                "is not an iterator that has been started");
  for (StackSlot *S = First; S > First - Size / SlotSize; --S)
    Points->Reads.set(S->Held.Read);
  Call.Iterator = First->Held;
  if (!F.has(KfuncTraits::IteratorDestroy))
    return true;
  unreserve(First, Size);
  return release(Call.Iterator.Reference);
}

bool Walker::passKfuncArgument(const Kfunc &F, unsigned Index,
                               CallFacts &Call) {
  unsigned Register = Index + 1;
  // Only the kernel's types have the names of parameters.
  if (F.isNamed(Index, "__ign") || F.isNamed(Index, "__prog") ||
      (F.Name == "bpf_rdonly_cast" && !Index))
    return true;
  const Value &V = reg(Register);
  uint32_t Type = F.Parameters[Index].Type;
  if (!F.Table.stripped(Type).isPointer()) {
    if (!V.isScalar())
      return failKind(Register, "a number");
    bool IsConstant = F.isNamed(Index, "__k") || F.isNamed(Index, "__szk") ||
                      F.isNamed(Index, "rdonly_buf_size") ||
                      F.isNamed(Index, "rdwr_buf_size");
    if (!F.IsKernels && V.isConstant())
      IsConstant = F.Name.starts_with("bpf_dynptr_slice") ||
                   (F.Name.ends_with("obj_new") && !Index) ||
                   (F.Name == "hid_bpf_get_data" && Index == 2);
    return !IsConstant || passConstant(Register, Call);
  }

  bool MayBeNull = F.isNamed(Index, "__nullable") ||
                   F.isNamed(Index, "__opt") || !F.IsKernels;
  if (V.isZero() && MayBeNull)
    return true;
  if (V.has(Value::MaybeNull) && !MayBeNull &&
      (F.has(KfuncTraits::TrustedArguments) || F.has(KfuncTraits::Releases) ||
       F.has(KfuncTraits::RcuArguments)))
    return failKind(Register, "");
  if (F.has(KfuncTraits::Releases) && !F.isForGraphs() && !Call.Released)
    Call.Released = Register;

  const Types::Type &Pointee = F.getPointee(Type);
  StringRef Name = dropFlavour(Pointee.Name);
  if (Name == "bpf_dynptr" || Name == "bpf_dynptr_kern")
    return passDynptr(Register,
                      F.isNamed(Index, "__uninit") ||
                          (Index + 1 == F.Parameters.size() &&
                           (F.Name.starts_with("bpf_dynptr_from_") ||
                            F.Name == "bpf_dynptr_clone")),
                      Call);
  if (Name.starts_with("bpf_iter_") && Name != "bpf_iter_meta")
    return passIterator(F, Register, Pointee, Call);
  if (F.isForGraphs() && Pointee.isRecord())
    return passGraphArgument(F, Register, !Name.ends_with("_node"), Call);
  if (Name == "bpf_wq" || Name == "bpf_task_work")
    return passField(Register, SpecialField::Work, Call);
  if (Name == "bpf_timer")
    return passField(Register, SpecialField::Timer, Call);
  if (Name == "bpf_res_spin_lock" || F.isNamed(Index, "__irq_flag"))
    return giveUp(Callee + "() is not modelled");
  if (F.isNamed(Index, "__alloc") || F.isNamed(Index, "__refcounted_kptr"))
    return (V.has(Value::Allocated) && !V.has(Value::MaybeNull)) ||
           failKind(Register, "an object that the program allocated");
  if (F.isNamed(Index, "__str"))
    return passString(Register);
  if (F.isNamed(Index, "__map"))
    return V.is(ValueKind::Map) || passObject(Register, "bpf_map");
  if (Pointee.Kind == BTF::BTF_KIND_FUNC_PROTO)
    return V.is(ValueKind::Function) || failKind(Register, "a function");
  if (V.is(ValueKind::Context) || F.Name == "bpf_cast_to_kern_ctx")
    return V.is(ValueKind::Context) ? checkUnmoved(Register)
                                    : failKind(Register, "the context");
  if (V.is(ValueKind::Arena) || F.isNamed(Index, "__arena"))
    return true;
  if (!Name.empty() && Name == getContextName(Kind.Type))
    return failKind(Register, "the context");
  return passKernelStructure(F, Index, Call);
}

bool Walker::applyKfunc(const Kfunc &F, CallFacts &Call) {
  if (Call.Released && !releaseArgument(*Call.Released))
    return false;
  if (Call.NewDynptr) {
    if (F.Name == "bpf_dynptr_clone")
      return makeDynptr(*Call.NewDynptr, DynptrKind(Call.Dynptr.Target),
                        Call.Dynptr.Reference);
    return makeDynptr(*Call.NewDynptr,
                      F.Name.contains("_skb")   ? DynptrKind::Skb
                      : F.Name.contains("_xdp") ? DynptrKind::Xdp
                                                : DynptrKind::Other,
                      F.Name == "bpf_dynptr_from_file" ? acquire() : 0);
  }
  auto Leave = [&](unsigned &Depth) {
    return Depth-- || fail(Fault::Lock, Callee + "() has no partner before it");
  };
  if (F.Name == "bpf_rcu_read_lock")
    ++Now.RcuLocks;
  else if (F.Name == "bpf_rcu_read_unlock")
    return Leave(Now.RcuLocks) && endRcuSection();
  else if (F.Name == "bpf_preempt_disable")
    ++Now.PreemptionLocks;
  else if (F.Name == "bpf_preempt_enable")
    return Leave(Now.PreemptionLocks);
  else if (F.Name == "bpf_wq_set_callback" && Call.Map &&
           reg(2).is(ValueKind::Function))
    return callLater(2, *Call.Map, /*MaySleep=*/true);
  else if (F.Name.starts_with("bpf_task_work_schedule") && Call.Map &&
           reg(4).is(ValueKind::Function))
    return callLater(4, *Call.Map, /*MaySleep=*/true);
  else if (F.isForGraphs() && Call.Field &&
           (F.Name.contains("_push_") || F.Name.ends_with("_add")))
    return insertNode(F, Call);
  else if (F.Name == "__bpf_trap")
    return fail(Fault::Trap, "this place was taken to be unreachable");
  else if (F.Name == "bpf_throw") {
    HasEnded = true;
    return checkNothingHeld("a throw");
  }
  if (F.has(KfuncTraits::MovesPacket))
    movePacket();
  return true;
}

Value Walker::makeNode(const SpecialField &Root) const {
  Value Node = Value::pointer(ValueKind::Object, Root.Type,
                              Value::Allocated | Value::NonOwning);
  Node.Offset = Root.NodeOffset;
  Node.Source = At;
  return Node;
}

/// For the functions whose types do not tell what they return.
std::optional<Value> Walker::getSpecialResult(const Kfunc &F,
                                              const CallFacts &Call) {
  auto TypeIn = [&](const Types *Table) -> uint32_t {
    return Table && Call.Constant && *Call.Constant < Table->size()
               ? Table->strip(*Call.Constant)
               : 0;
  };
  if (F.Name == "bpf_obj_new" || F.Name == "bpf_percpu_obj_new")
    return Value::pointer(ValueKind::Object, TypeIn(Code.OwnTypes),
                          F.Name == "bpf_obj_new"
                              ? Value::Allocated
                              : Value::Allocated | Value::PerCpu);
  if (F.Name == "bpf_refcount_acquire")
    return Value::pointer(ValueKind::Object, reg(1).Target, Value::Allocated);
  if (F.isForGraphs() && Call.Field) {
    Value Node = makeNode(*Call.Field);
    if (F.has(KfuncTraits::Acquires))
      Node.Flags &= ~Value::NonOwning;
    return Node;
  }
  if (F.Name == "bpf_cast_to_kern_ctx")
    return makeObject(getKernelContextName(Kind.Type), Value::Trusted);
  if (F.Name == "bpf_rdonly_cast") {
    if (F.IsKernels && !Call.Constant.value_or(1))
      return Value::memory(0, Value::ReadOnly | Value::Untrusted);
    return Value::pointer(ValueKind::Object, TypeIn(Code.KernelTypes),
                          Value::Untrusted);
  }
  if (F.Name.starts_with("bpf_dynptr_slice") && Call.Constant) {
    Value Slice = Value::memory(*Call.Constant);
    if (!F.Name.ends_with("_rdwr"))
      Slice.Flags |= Value::ReadOnly;
    if (is_contained({DynptrKind::Skb, DynptrKind::Xdp},
                     DynptrKind(Call.Dynptr.Target)))
      Slice.Flags |= Value::PacketSlice;
    Slice.Dynptr = Call.Dynptr.Id;
    Slice.Reference = Call.Dynptr.Reference;
    return Slice;
  }
  return std::nullopt;
}

Value Walker::getKfuncResult(const Kfunc &F, const CallFacts &Call) {
  const Types::Type &Returned = F.Table.stripped(F.Prototype.Referent);
  if (!Returned.isPointer())
    return Returned.isVoid() ? Value() : Value::scalar();
  const Types::Type &Pointee = F.Table.stripped(Returned.Referent);
  Value V;
  if (std::optional<Value> Special = getSpecialResult(F, Call)) {
    V = *Special;
  } else if (Pointee.isRecord()) {
    V = makeObject(Pointee.Name, F.has(KfuncTraits::Acquires) ? 0
                                 : F.has(KfuncTraits::NeedsRcuLock)
                                     ? uint32_t(Value::Rcu)
                                     : uint32_t(Value::Trusted));
  } else if (Pointee.isVoid()) {
    return Value::scalar({}, F.IsKernels ? 0 : uint32_t(Value::MaybePointer));
  } else {
    V = Value::memory(
        Call.Constant.value_or(F.Table.getSize(Returned.Referent).value_or(0)));
  }
  if (F.has(KfuncTraits::IteratorNext) && !V.is(ValueKind::Object)) {
    V.Flags |= Value::ReadOnly;
    V.Reference = Call.Iterator.Reference;
  }
  // An object that the program owns cannot have lost its last reference.
  if (F.has(KfuncTraits::MayReturnNull) &&
      !(F.Name == "bpf_refcount_acquire" && reg(1).Reference))
    V.Flags |= Value::MaybeNull;
  if (F.has(KfuncTraits::Acquires)) {
    V.Reference = acquire();
    V.Id = V.has(Value::MaybeNull) || hasLock(V) ? V.Reference : 0;
  }
  return V;
}

bool Walker::callKfunc(const Reference &Target) {
  Callee = Target.Name;
  if (!has(Capability::KernelFunctions))
    return checkCallable(Availability::NotYet);
  if (!Code.IsGPL)
    return fail(Fault::NotGPL,
                Callee + "() is only for programs under the GPL");
  std::optional<KfuncTraits> Traits = getKfuncTraits(Callee, Kernel);
  if (!checkCallable(getAvailability(Callee, Kind, Kernel)))
    return false;
  if (!Traits)
    return mayGuess() ? guessCall(Target)
                      : giveUp("what " + Callee + "() does is not known");

  const Types &Table = Target.KernelType ? *Code.KernelTypes : *Code.OwnTypes;
  const Types::Type &Prototype =
      Table[Table[Target.KernelType ? Target.KernelType : Target.Type]
                .Referent];
  Kfunc F = {Callee,    *Traits,           Table,
             Prototype, Prototype.Members, Target.KernelType != 0};
  F.Name.consume_back("_impl");
  if (!F.IsKernels)
    needKernelTypes();
  if (F.Parameters.size() > NumArgumentRegisters)
    return giveUp("arguments on the stack are not modelled");
  if (!Now.Locks.empty() && !F.has(KfuncTraits::MayRunUnderSpinLock)) {
    Result.Cause = Now.Locks.back().At;
    return fail(Fault::Lock, Callee + "() is called while a lock is held");
  }
  if (F.has(KfuncTraits::MaySleep) && !checkMaySleep())
    return false;
  if (F.has(KfuncTraits::NeedsRcuLock) && !isInRcuSection())
    return fail(Fault::Lock, Callee + "() needs the RCU read lock");

  CallFacts Call;
  for (unsigned Index = 0; Index < F.Parameters.size(); ++Index)
    if (!read(Index + 1) || !passKfuncArgument(F, Index, Call))
      return false;
  size_t Depth = Now.Frames.size();
  Value Iterator = reg(1);
  if (!applyKfunc(F, Call))
    return false;
  Value Returned = getKfuncResult(F, Call);
  if (Returned.is(ValueKind::Object) && Returned.has(Value::Allocated) &&
      !Returned.Target)
    return giveUp("the type of the object is not known");
  finishCall(Now.Frames[Depth - 1], Returned);
  return !F.has(KfuncTraits::IteratorNext) || !Call.Iterator.Reference ||
         advanceIterator(Iterator);
}
