// Runs in a guest, and holds the tables of Kernel/ against its verifier. Prints
// each disagreement, and how many questions it asked.
//
// The object that it is given may hold settings: "every=N" asks one in N of the
// questions of which there are many alike, and "as=X.Y" takes the tables of
// another kernel.

#include "Guest.h"
#include "Kernel/Kfuncs.h"
#include "llvm/ADT/StringMap.h"
#include <cstdarg>
#include <err.h>
#include <map>
#include <set>
#include <sys/utsname.h>

using namespace llvm;
using namespace llvm::bpf;

// The numbers are the kernel's, whose header on the host may be older.
static const Subject AllSubjects[] = {
    // The first is asked most, and has a packet to ask about.
    {"tc", 3, 0, 200},
    {"socket", 1, 0, 200},
    {"kprobe/f", 2, 0, 176},
    {"uprobe.s/f", 2, 0},
    {"kprobe.multi/f", 2, 42},
    {"kprobe.session/f", 2, 56},
    {"uprobe.multi/f", 2, 48},
    {"uprobe.session/f", 2, 57},
    {"tcx/ingress", 3, 46},
    {"action", 4, 0, 200},
    {"tracepoint/a/b", 5, 0, 24},
    {"tracepoint.s/a/b", 5, 0},
    {"xdp", 6, 37, 32},
    {"xdp/devmap", 6, 33, 32},
    {"perf_event", 7, 0, 192},
    {"cgroup_skb/ingress", 8, 0, 200},
    {"cgroup_skb/egress", 8, 1},
    {"cgroup/sock_create", 9, 2, 88},
    {"cgroup/sock_release", 9, 34, 88},
    {"cgroup/post_bind4", 9, 12, 88},
    {"cgroup/post_bind6", 9, 13, 88},
    {"lwt_in", 10, 0, 200},
    {"lwt_out", 11, 0, 200},
    {"lwt_xmit", 12, 0, 200},
    {"sockops", 13, 3, 232},
    {"sk_skb/stream_parser", 14, 4, 200},
    {"cgroup/dev", 15, 6, 16},
    {"sk_msg", 16, 7, 88},
    {"raw_tp/a", 17, 0, 104},
    {"raw_tp.s/a", 17, 0},
    {"cgroup/bind4", 18, 8, 80},
    {"cgroup/bind6", 18, 9, 80},
    {"cgroup/connect4", 18, 10, 80},
    {"cgroup/connect6", 18, 11, 80},
    {"cgroup/connect_unix", 18, 49, 80},
    {"cgroup/sendmsg4", 18, 14, 80},
    {"cgroup/sendmsg6", 18, 15, 80},
    {"cgroup/sendmsg_unix", 18, 50, 80},
    {"cgroup/recvmsg4", 18, 19, 80},
    {"cgroup/recvmsg6", 18, 20, 80},
    {"cgroup/recvmsg_unix", 18, 51, 80},
    {"cgroup/getpeername4", 18, 29, 80},
    {"cgroup/getpeername6", 18, 30, 80},
    {"cgroup/getpeername_unix", 18, 52, 80},
    {"cgroup/getsockname4", 18, 31, 80},
    {"cgroup/getsockname6", 18, 32, 80},
    {"cgroup/getsockname_unix", 18, 53, 80},
    {"lwt_seg6local", 19, 0, 200},
    {"sk_reuseport", 21, 39, 64},
    {"sk_reuseport/migrate", 21, 40},
    {"flow_dissector", 22, 17, 200},
    {"cgroup/sysctl", 23, 18, 16},
    {"raw_tp.w/a", 24, 0, 104},
    {"cgroup/getsockopt", 25, 21, 48},
    {"cgroup/setsockopt", 25, 22, 48},
    {"tp_btf/sched_switch", 26, 23, 0, "btf_trace_sched_switch"},
    {"fentry/bpf_fentry_test1", 26, 24, 0, "bpf_fentry_test1"},
    {"fentry.s/bpf_fentry_test1", 26, 24, 0, "bpf_fentry_test1"},
    {"fsession/bpf_fentry_test1", 26, 58, 0, "bpf_fentry_test1"},
    {"fexit/bpf_fentry_test1", 26, 25, 0, "bpf_fentry_test1"},
    {"fmod_ret/security_file_open", 26, 26, 0, "security_file_open"},
    {"iter/task", 26, 28, 0, "bpf_iter_task"},
    {"iter.s/task", 26, 28, 0, "bpf_iter_task"},
    {"struct_ops/ssthresh", 27, 0, 0, "tcp_congestion_ops"},
    {"lsm/file_open", 29, 27, 0, "bpf_lsm_file_open"},
    {"lsm.s/bprm_check_security", 29, 27, 0, "bpf_lsm_bprm_check_security"},
    {"lsm/inode_xattr_skipcap", 29, 27, 0, "bpf_lsm_inode_xattr_skipcap"},
    {"lsm_cgroup/socket_bind", 29, 43, 0, "bpf_lsm_socket_bind"},
    {"sk_lookup", 30, 36, 80},
    {"syscall", 31, 0, 16},
    {"netfilter", 32, 45, 24},
};

KernelVersion bpf::Kernel;
static unsigned Every = 1;

bool bpf::isSampled(unsigned Rarity) {
  static unsigned Seed;
  Seed = Seed * 1103515245 + 12345;
  return Every == 1 || (Seed >> 16) % (Every * Rarity) == 0;
}

namespace {
struct Score {
  unsigned Asked = 0, Wrong = 0;
};
} // namespace

static std::map<StringRef, Score> Scores;

void bpf::expect(const char *Topic, StringRef OfKernel, StringRef OfTables,
                 const char *Question, ...) {
  Score &Of = Scores[Topic];
  ++Of.Asked;
  if (OfKernel == OfTables || ++Of.Wrong > 100)
    return;
  va_list Arguments;
  va_start(Arguments, Question);
  vprintf(Question, Arguments);
  va_end(Arguments);
  printf(": the kernel says '%s', the tables '%s'\n", OfKernel.str().c_str(),
         OfTables.str().c_str());
}

static StringMap<unsigned> getEnumerators(StringRef Name) {
  const btf_type *Type = getTypes()[findType(Name, BTF_KIND_ENUM)];
  StringMap<unsigned> Result;
  for (const btf_enum &Value :
       ArrayRef(reinterpret_cast<const btf_enum *>(Type + 1),
                BTF_INFO_VLEN(Type->info)))
    Result[getString(Value.name_off)] = Value.val;
  return Result;
}

/// The kernel's types list its maps and helpers, and lately its kfuncs.
static void probeNames() {
  StringMap<unsigned> Maps = getEnumerators("bpf_map_type");
  for (unsigned Type = 1; Type < 64; ++Type) {
    StringRef Name = getName(MapType(Type));
    bool Exists = any_of(Maps, [&](const auto &Map) {
      return Map.second == Type && Map.first().starts_with("BPF_");
    });
    expect("names", yesOrNo(Exists),
           yesOrNo(!Name.empty() && Kernel >= getFirstKernel(MapType(Type))),
           "map type %u exists", Type);
    if (Exists)
      expect("names", std::to_string(Maps.lookup(Name)), std::to_string(Type),
             "the number of %s", Name.data());
  }
  for (const auto &Entry : getEnumerators("bpf_func_id")) {
    StringRef Name = Entry.first();
    if (!Entry.second || !Name.consume_front("BPF_FUNC_"))
      continue;
    const HelperPrototype *Helper = getPrototype(Entry.second, {}, Kernel);
    expect("names", "bpf_" + Name.str(), Helper ? Helper->Name : "",
           "helper %u", Entry.second);
  }
  for (const btf_type *Tag : getTypes()) {
    if (BTF_INFO_KIND(Tag->info) != BTF_KIND_DECL_TAG ||
        getName(*Tag) != "bpf_kfunc")
      continue;
    StringRef Name = getName(*getTypes()[Tag->type]);
    // Programs attach to these.
    if (Name == "bpf_fentry_test1" ||
        Name.starts_with("bpf_modify_return_test"))
      continue;
    expect("names", "yes", yesOrNo(getKfuncTraits(Name, Kernel).has_value()),
           "%s is a kfunc", Name.data());
  }
}

static void probeReturns(const Subject &S) {
  std::optional<ReturnRange> Range = getReturnRange(S.Kind, Kernel);
  const int64_t Values[] = {-4096, -4095, -1, 0, 1, 2, 3, 4, 1LL << 32};
  for (int64_t Value : Values) {
    // The second path is walked only if the first is right.
    Program Code(S);
    Code.call(BPF_FUNC_get_prandom_u32);
    Code.emit(BPF_JMP | BPF_JEQ, 0, 0, 3);
    Code.setWide(0, Value);
    Code.emit(BPF_JMP | BPF_EXIT, 0);
    int64_t Seen = Range && Range->Is32Bit ? int32_t(Value) : Value;
    expect("returns", yesOrNo(Code.passes()),
           yesOrNo(!Range || (Range->Min <= Seen && Seen <= Range->Max)),
           "%s returns %ld", S.Section, Value);
  }
}

bool bpf::mayCall(unsigned Helper, const Subject &S) {
  return getAvailability(Helper, S.Kind, Kernel) == Availability::Yes &&
         (S.Kind.IsSleepable || !getPrototype(Helper, S.Kind, Kernel)
                                     ->has(HelperPrototype::MaySleep));
}

static void probeHelpers(const Subject &S) {
  for (unsigned Helper = 1; getPrototype(Helper, S.Kind, Kernel); ++Helper) {
    if (getAvailability(Helper, S.Kind, Kernel) == Availability::Perhaps ||
        !isSampled())
      continue;
    Program Code(S);
    // A call makes r1 unreadable. One helper is refused after its argument.
    if (Helper != BPF_FUNC_get_func_ip)
      Code.call(BPF_FUNC_get_prandom_u32);
    Code.call(Helper);
    Code.passes();
    expect("helpers", yesOrNo(said("!read_ok")), yesOrNo(mayCall(Helper, S)),
           "%s calls %s", S.Section,
           getPrototype(Helper, S.Kind, Kernel)->Name.data());
  }
}

static void probeKfuncs(const Subject &S) {
  static const char *const Names[] = {
#define KFUNC(Name, ...) #Name,
#include "Kernel/Kfuncs.def"
  };
  for (const char *Name : Names) {
    unsigned Id = findType(Name, BTF_KIND_FUNC);
    Availability Allowed = getAvailability(Name, S.Kind, Kernel);
    static std::set<unsigned> Called;
    bool IsFirstCaller =
        Allowed == Availability::Yes && Called.insert(Id).second;
    if (!Id || Allowed == Availability::Perhaps ||
        (!IsFirstCaller && !isSampled(/*Rarity=*/4)))
      continue;
    Program Code(S);
    Code.emit(BPF_JMP | BPF_CALL, 0, BPF_PSEUDO_KFUNC_CALL, 0, Id);
    Code.passes();
    // Some need a device or an arena before anything is verified.
    if (!said("(85) call"))
      continue;
    bool IsRefused = said("calling kernel function") ||
                     said("reserved fields") || said("only allowed in");
    expect("kfuncs", yesOrNo(!IsRefused), yesOrNo(Allowed == Availability::Yes),
           "%s calls %s", S.Section, Name);
    // Older kernels look at the arguments first.
    if (!IsRefused && !S.Kind.IsSleepable && Kernel >= KernelVersion(6, 2))
      expect("kfuncs", yesOrNo(said("sleepable")),
             yesOrNo(getKfuncTraits(Name, Kernel)->has(KfuncTraits::MaySleep)),
             "%s may sleep", Name);
  }
}

/// The kinds of program that this kernel has.
static std::vector<Subject> probeKinds() {
  std::vector<Subject> Subjects;
  for (Subject S : AllSubjects) {
    std::optional<ProgramKind> Kind = getProgramKind(S.Section);
    if (!Kind)
      errx(1, "the tables lack %s", S.Section);
    S.Kind = *Kind;
    expect("kinds", std::to_string(S.Type),
           std::to_string(unsigned(Kind->Type)), "the type of %s", S.Section);
    bool Exists = Program(S).passes();
    // Hooks come and go, and only some let a program sleep.
    if (!Exists && S.Target && (Kind->IsSleepable || S.Attach == BPF_LSM_MAC))
      continue;
    expect("kinds", yesOrNo(Exists), yesOrNo(Kernel >= getFirstKernel(*Kind)),
           "%s exists", S.Section);
    if (Exists)
      Subjects.push_back(S);
  }
  return Subjects;
}

static void readSettings(const char *Path) {
  static char Bytes[1 << 16];
  FILE *File = fopen(Path, "r");
  if (!File)
    err(1, "%s", Path);
  StringRef Object(Bytes, fread(Bytes, 1, sizeof(Bytes) - 1, File));
  if (Object.contains("every="))
    Every = std::max(atoi(Object.split("every=").second.data()), 1);
  utsname System;
  uname(&System);
  const char *Version = Object.contains("as=")
                            ? Object.split("as=").second.data()
                            : System.release;
  unsigned Major, Minor;
  if (sscanf(Version, "%u.%u", &Major, &Minor) != 2)
    errx(1, "'%s' is no version", Version);
  Kernel = KernelVersion(Major, Minor);
}

int main(int, char **Arguments) {
  readSettings(Arguments[1]);
  probeNames();
  std::vector<Subject> Subjects = probeKinds();
  for (const Subject &S : Subjects) {
    probeReturns(S);
    probeHelpers(S);
    probeKfuncs(S);
  }
  probeFields(Subjects);
  probePrototypes(Subjects);
  probeMaps(Subjects);
  for (auto [Topic, Of] : Scores)
    printf("%s: %u of %u differ\n", Topic.data(), Of.Wrong, Of.Asked);
  return any_of(Scores, [](const auto &Entry) { return Entry.second.Wrong; });
}
