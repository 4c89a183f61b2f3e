// Calls helpers as their prototypes say, and then with one thing changed. It
// leaves out those that need a callback, a special field of a map's value, or a
// kernel object other than a task.

#include "Guest.h"
#include "Kernel/Helpers.h"
#include <set>

using namespace llvm;
using namespace llvm::bpf;

namespace {
using Arg = HelperArgument;

/// What to pass in place of a proper argument.
enum class Change { None, Unset, Zero, ReadOnly, Uninitialised, Packet };

/// A call of one helper by one kind of program.
class Call {
public:
  Call(unsigned Helper, const Subject &S, MapType Map)
      : Helper(Helper), S(S), Proto(*getPrototype(Helper, S.Kind, Kernel)),
        Map(Map), Start(S) {
    Start.copy(Context, 1);
    HasPacket = findPacket(Start, S, Context, Packet);
    IsPossible = all_of(Proto.Arguments, [&](Arg A) { return prepare(A); });
  }

  bool isPossible() const { return IsPossible; }
  Program make(unsigned Index = 0, Change How = Change::None) const;
  void probeArgument(unsigned Index) const;
  void probeEffects() const;
  void expect(StringRef OfKernel, StringRef OfTables, const char *What,
              unsigned Index = 0) const;

private:
  /// Registers, and places on the stack.
  enum { Context = 6, Object = 7, Packet = 8, Dynptr = -16, Unwritten = -128 };

  bool prepare(Arg A);
  void pass(Program &Code, int Register, Arg A) const;

  unsigned Helper;
  const Subject &S;
  const HelperPrototype &Proto;
  MapType Map;
  Program Start;
  bool HasPacket, IsPossible;
};
} // namespace

static void pointIntoStack(Program &Code, int Register, int Offset) {
  Code.copy(Register, 10);
  Code.add(Register, Offset);
}

/// Obtains what takes more than an instruction.
bool Call::prepare(Arg A) {
  switch (A.Takes) {
  case Arg::AnySocket:
  case Arg::AnySocketOrKernelPointer:
  case Arg::FullSocket:
    if (A.has(Arg::Releases) ||
        !findField(Start, S, ContextField::Socket, Context, Object))
      return false;
    Start.leaveUnless(BPF_JNE, Object);
    return true;
  case Arg::KernelPointer:
    if (A.TypeName != "task_struct" || !mayCall(CurrentTask, S))
      return false;
    Start.call(CurrentTask);
    Start.copy(Object, 0);
    return true;
  case Arg::RingbufRecord:
  case Arg::Dynptr:
    if (A.has(Arg::Writes))
      return true;
    if (!mayUseMap(MapType::Ringbuf, S.Kind, Kernel))
      return false;
    Start.setWide(1, getMap(MapType::Ringbuf), BPF_PSEUDO_MAP_FD);
    Start.set(2, 8);
    Start.set(3, 0);
    pointIntoStack(Start, 4, Dynptr);
    Start.call(A.Takes == Arg::Dynptr ? RingbufReserveDynptr : RingbufReserve);
    if (A.Takes == Arg::RingbufRecord)
      Start.leaveUnless(BPF_JNE, 0);
    Start.copy(Object, 0);
    return true;
  case Arg::Map:
    return getMap(Map) >= 0 && mayUseMap(Map, S.Kind, Kernel);
  case Arg::PerCpuPointer:
  case Arg::SpinLock:
  case Arg::Timer:
  case Arg::KernelPointerField:
  case Arg::Callback:
    return false;
  default:
    return true;
  }
}

void Call::pass(Program &Code, int Register, Arg A) const {
  switch (A.Takes) {
  case Arg::Unused:
    return;
  case Arg::Anything:
    return Code.set(Register, 0);
  case Arg::Context:
    return Code.copy(Register, Context);
  case Arg::Map:
    return Code.setWide(Register, getMap(Map), BPF_PSEUDO_MAP_FD);
  case Arg::MapKey:
  case Arg::MapValue:
  case Arg::Memory:
  case Arg::ConstantString:
    return Code.setWide(Register, getData(A.Takes == Arg::ConstantString),
                        BPF_PSEUDO_MAP_VALUE);
  case Arg::MemorySize:
  case Arg::AllocationSize:
    return Code.set(Register, 8);
  case Arg::Dynptr:
    return pointIntoStack(Code, Register, Dynptr);
  default:
    return Code.copy(Register, Object);
  }
}

Program Call::make(unsigned Index, Change How) const {
  Program Code = Start;
  // A call makes the registers for arguments unreadable.
  Code.call(GetPrandomU32);
  for (auto [I, A] : enumerate(Proto.Arguments))
    if (I != Index || How == Change::None)
      pass(Code, I + 1, A);
  int Register = Index + 1;
  if (How == Change::Zero) {
    Code.set(Register, 0);
    if (Proto.Arguments[Index].Takes == Arg::Memory &&
        !Proto.Arguments[Index].Size)
      Code.set(Register + 1, 0);
  } else if (How == Change::ReadOnly) {
    Code.setWide(Register, getData(/*IsReadOnly=*/true), BPF_PSEUDO_MAP_VALUE);
  } else if (How == Change::Uninitialised) {
    pointIntoStack(Code, Register, Unwritten);
  } else if (How == Change::Packet) {
    Code.copy(Register, Packet);
  }
  Code.call(Helper);
  return Code;
}

void Call::expect(StringRef OfKernel, StringRef OfTables, const char *What,
                  unsigned Index) const {
  char Text[64];
  snprintf(Text, sizeof(Text), What, Index + 1);
  bpf::expect("prototypes", OfKernel, OfTables, "%s in %s %s",
              Proto.Name.data(), S.Section, Text);
}

void Call::probeArgument(unsigned Index) const {
  Arg A = Proto.Arguments[Index];
  auto Try = [&](Change How, bool IsAllowed, const char *What) {
    expect(yesOrNo(make(Index, How).passes()), yesOrNo(IsAllowed), What, Index);
  };
  if (A.Takes == Arg::Unused)
    return;
  if (A.Takes == Arg::Anything)
    return Try(Change::Unset, false, "ignores r%u");
  Try(Change::Zero, A.has(Arg::MayBeNull) || A.Takes == Arg::AllocationSize,
      "takes zero in r%u");
  if (A.Takes != Arg::Memory && A.Takes != Arg::MapKey &&
      A.Takes != Arg::MapValue)
    return;
  // Older kernels take what is both read and written to be only read.
  if (!A.has(Arg::Reads) || !A.has(Arg::Writes))
    Try(Change::ReadOnly, !A.has(Arg::Writes), "takes constants in r%u");
  // Newer ones let anything be read.
  if (Kernel == OldestKernel)
    Try(Change::Uninitialised, !A.has(Arg::Reads), "takes garbage in r%u");
  if (HasPacket && (!A.has(Arg::Writes) ||
                    getPacketAccess(S.Kind.Type) == PacketAccess::ReadAndWrite))
    Try(Change::Packet, takesPacket(Proto, S.Kind.Type),
        "takes the packet in r%u");
}

static std::string describe(const HelperResult &Result) {
  std::string Null = Result.MayBeNull ? "_or_null" : "";
  switch (Result.Gives) {
  case HelperResult::Number:
    return "scalar";
  case HelperResult::Nothing:
    return "";
  case HelperResult::MapValue:
    return "map_value" + Null;
  case HelperResult::Socket:
    return describe(Result.View, Result.MayBeNull);
  case HelperResult::RingbufRecord:
  case HelperResult::DynptrData:
    return "mem" + Null;
  case HelperResult::KernelPointer:
  case HelperResult::PerCpuVariable:
    return "ptr" + Null;
  }
  abort();
}

void Call::probeEffects() const {
  auto Flag = [&](HelperPrototype::Flag Wanted, bool OfKernel,
                  const char *What) {
    expect(yesOrNo(OfKernel), yesOrNo(Proto.has(Wanted)), What);
  };
  const Program Code = make();
  expect(Code.describe(0), describe(Proto.Result), "returns");
  // Some programs must be under the GPL whatever they call. The tables ignore
  // that one helper is free for probes of several functions.
  if (Start.passes("other") && !StringRef(S.Section).contains("probe."))
    Flag(HelperPrototype::GPLOnly, !Code.passes("other"), "needs the GPL");
  if (HasPacket && (Helper != TailCall || Kernel < NewestKernel)) {
    Program Reader = Code;
    Reader.load(0, Packet, 0, 1);
    Flag(HelperPrototype::MovesPacket, !Reader.passes(), "moves the packet");
  }
  if (Proto.Result.Gives == HelperResult::Number) {
    Program Bounded = Code;
    // Skips the wrong instruction.
    Bounded.emit(BPF_JMP | BPF_JSLE, 0, 0, 1, 1 << 20);
    // The number of a CPU has bounds of its own.
    if (Helper != GetSmpProcessorId && Helper != GetRetval)
      Flag(HelperPrototype::ResultBoundedBySize, !Bounded.passes(),
           "has a bounded result");
  } else if (Proto.Result.MayBeNull &&
             Proto.Result.Gives != HelperResult::DynptrData) {
    Code.loads();
    Flag(HelperPrototype::Acquires, said("Unreleased reference"), "acquires");
  }
}

static ArrayRef<Arg> getArguments(unsigned Helper) {
  return getPrototype(Helper, {}, Kernel)->Arguments;
}

static MapType findMapFor(unsigned Helper) {
  for (unsigned Type = 1; !getName(MapType(Type)).empty(); ++Type)
    if (mayPassMap(MapType(Type), Helper))
      return MapType(Type);
  return MapType::Unspecified;
}

void bpf::probePrototypes(ArrayRef<Subject> Subjects) {
  std::set<const HelperPrototype *> Seen;
  for (unsigned Helper = 1; getPrototype(Helper, {}, Kernel); ++Helper)
    for (const Subject &S : Subjects) {
      const HelperPrototype *Proto = getPrototype(Helper, S.Kind, Kernel);

      if (!mayCall(Helper, S) ||
          (Seen.count(Proto) && !isSampled(/*Rarity=*/4)))
        continue;
      Call C(Helper, S, findMapFor(Helper));
      if (!C.isPossible())
        continue;
      Seen.insert(Proto);
      bool Passes = C.make().passes();
      C.expect(yesOrNo(Passes), "yes", "takes its arguments");
      if (!Passes)
        continue;
      for (unsigned Index = 0; Index != NumArgumentRegisters; ++Index)
        C.probeArgument(Index);
      C.probeEffects();
    }
}

/// Returns whether the call got as far as the check of its map.
static bool probePair(unsigned Helper, MapType Type, const Subject &S) {
  Call C(Helper, S, Type);
  if (!C.isPossible())
    return false;
  bool Passes = C.make().passes();
  if (!Passes && !said("cannot pass map_type"))
    return false;
  expect("maps", yesOrNo(Passes),
         yesOrNo(mayPassMap(Type, Helper, S.Kind, Kernel)),
         "%s passes %s to %s", S.Section, getName(Type).data(),
         getPrototype(Helper, S.Kind, Kernel)->Name.data());
  return true;
}

static void probeSleepers(const Subject &S) {
  for (unsigned Number = 1; !getName(MapType(Number)).empty(); ++Number) {
    auto Type = MapType(Number);
    if (getMap(Type) < 0)
      continue;
    Program Code(S);
    Code.setWide(1, getMap(Type), BPF_PSEUDO_MAP_FD);
    expect("maps", yesOrNo(Code.passes()),
           yesOrNo(mayUseMap(Type, S.Kind, Kernel)), "%s uses %s", S.Section,
           getName(Type).data());
  }
}

void bpf::probeMaps(ArrayRef<Subject> Subjects) {
  probeSleepers(
      *find_if(Subjects, [](const Subject &S) { return S.Kind.IsSleepable; }));
  for (unsigned Helper = 1; getPrototype(Helper, {}, Kernel); ++Helper) {
    if (none_of(getArguments(Helper),
                [](Arg A) { return A.Takes == Arg::Map; }))
      continue;
    for (unsigned Number = 1; !getName(MapType(Number)).empty(); ++Number) {
      auto Type = MapType(Number);
      // Only here does the kind of program matter.
      bool AsksAll = Type == MapType::SockMap && Helper == MapDelete;
      if (!mayPassMap(Type, Helper) && !isSampled())
        continue;
      unsigned Tries = 0;
      for (const Subject &S : Subjects)
        if (mayCall(Helper, S) && Call(Helper, S, Type).isPossible() &&
            (probePair(Helper, Type, S) || ++Tries == 2) && !AsksAll)
          break;
    }
  }
}
