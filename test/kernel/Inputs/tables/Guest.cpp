// The kernel's types, maps and verifier, through the bpf system call.

#include "Guest.h"
#include "llvm/ADT/StringMap.h"
#include <err.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace llvm;
using namespace llvm::bpf;

static int request(int Command, const bpf_attr &Request) {
  return syscall(SYS_bpf, Command, &Request, sizeof(Request));
}

/// The kernel insists that what it does not use is zero.
static bpf_attr makeRequest() {
  bpf_attr Request;
  memset(&Request, 0, sizeof(Request));
  return Request;
}

static const char *Strings;

const std::vector<const btf_type *> &bpf::getTypes() {
  static std::vector<const btf_type *> Types;
  if (!Types.empty())
    return Types;
  static btf_header Data[1 << 20];
  FILE *File = fopen("/sys/kernel/btf/vmlinux", "r");
  if (!File || !fread(Data, 1, sizeof(Data), File))
    err(1, "the kernel's BTF");
  const char *Start = reinterpret_cast<char *>(Data) + Data->hdr_len;
  Strings = Start + Data->str_off;
  // By kind: the bytes that follow a type, and those for each of its members.
  const char Fixed[32] = {0, 4, 0, 12, 0, 0, 0, 0, 0,
                          0, 0, 0, 0,  0, 4, 0, 0, 4},
             Each[32] = {0, 0, 0, 0, 12, 12, 8, 0, 0, 0,
                         0, 0, 0, 8, 0,  12, 0, 0, 0, 12};
  static const btf_type Void = {};
  Types.push_back(&Void);
  const char *At = Start + Data->type_off;
  for (const char *End = At + Data->type_len; At < End;) {
    Types.push_back(reinterpret_cast<const btf_type *>(At));
    unsigned Info = Types.back()->info;
    At += sizeof(btf_type) + Fixed[BTF_INFO_KIND(Info)] +
          Each[BTF_INFO_KIND(Info)] * BTF_INFO_VLEN(Info);
  }
  return Types;
}

StringRef bpf::getString(unsigned Offset) { return Strings + Offset; }
StringRef bpf::getName(const btf_type &Type) {
  return getString(Type.name_off);
}

unsigned bpf::findType(StringRef Name, unsigned Kind) {
  static StringMap<unsigned> ByKind[32];
  StringMap<unsigned> &Ids = ByKind[Kind];
  if (Ids.empty())
    for (auto [Id, Type] : enumerate(getTypes()))
      if (BTF_INFO_KIND(Type->info) == Kind)
        Ids.try_emplace(getName(*Type), Id);
  return Ids.lookup(Name);
}

/// Types in which the first is `int`.
static int loadTypes() {
  const struct {
    btf_header Header = {BTF_MAGIC, 1, 0, sizeof(Header), 0, 16, 16, 8};
    uint32_t Int[4] = {1, BTF_KIND_INT << 24, 4, 32};
    char Names[8] = "\0int";
  } Blob;
  bpf_attr Request = makeRequest();
  Request.btf = uintptr_t(&Blob);
  Request.btf_size = sizeof(Blob);
  return request(BPF_BTF_LOAD, Request);
}

static bpf_attr describeMap(MapType Type, unsigned Key, unsigned Value,
                            unsigned Entries, unsigned Flags) {
  bpf_attr Request = makeRequest();
  Request.map_type = unsigned(Type);
  Request.key_size = Key;
  Request.value_size = Value;
  Request.max_entries = Entries;
  Request.map_flags = Flags;
  return Request;
}

/// Tries shapes until the kernel takes one.
static int createMap(MapType Type) {
  const unsigned Shapes[][4] = {{4, 4, 1},
                                {4, 8, 1},
                                {0, 4, 1},
                                {8, 8, 0},
                                {0, 0, 4096},
                                {8, 4, 1, BPF_F_NO_PREALLOC},
                                {4, 4, 0, BPF_F_NO_PREALLOC}};
  for (auto [Key, Value, Entries, Flags] : Shapes) {
    bpf_attr Request = describeMap(Type, Key, Value, Entries, Flags);
    if (Type == MapType::ArrayOfMaps || Type == MapType::HashOfMaps)
      Request.inner_map_fd = getMap(MapType::Array);
    if (Flags && !Entries) {
      static int Types = loadTypes();
      Request.btf_fd = Types;
      Request.btf_key_type_id = Request.btf_value_type_id = 1;
    }
    if (int Map = request(BPF_MAP_CREATE, Request); Map >= 0)
      return Map;
  }
  return -1;
}

int bpf::getMap(MapType Type) {
  static int Maps[256];
  int &Map = Maps[unsigned(Type)];
  return Map ? Map : Map = createMap(Type);
}

int bpf::getData(bool IsReadOnly) {
  static int Maps[2];
  int &Map = Maps[IsReadOnly];
  if (Map)
    return Map;
  Map =
      request(BPF_MAP_CREATE, describeMap(MapType::Array, 4, DataSize, 1,
                                          IsReadOnly ? BPF_F_RDONLY_PROG : 0));
  bpf_attr Request = makeRequest();
  Request.map_fd = Map;
  if (request(BPF_MAP_FREEZE, Request))
    err(1, "a map for data");
  return Map;
}

void Program::emit(int Opcode, int Dst, int Src, int Offset, int Imm) {
  Code.push_back(
      {uint8_t(Opcode), uint8_t(Dst), uint8_t(Src), int16_t(Offset), Imm});
}

void Program::setWide(int Dst, int64_t Value, int Meaning) {
  emit(BPF_LD | BPF_DW, Dst, Meaning, 0, Value);
  emit(0, 0, 0, 0, Value >> 32);
}

static int getWidth(unsigned Size) {
  return Size == 1 ? BPF_B : Size == 2 ? BPF_H : Size == 4 ? BPF_W : BPF_DW;
}

void Program::load(int Dst, int Base, int Offset, unsigned Size) {
  emit(BPF_LDX | BPF_MEM | getWidth(Size), Dst, Base, Offset);
}

void Program::store(int Base, int Offset, int Src, unsigned Size) {
  emit(BPF_STX | BPF_MEM | getWidth(Size), Base, Src, Offset);
}

void Program::leave() {
  std::optional<ReturnRange> Range = getReturnRange(Of->Kind, Kernel);
  set(0, Range ? Range->Max : 0);
  emit(BPF_JMP | BPF_EXIT, 0);
}

void Program::leaveUnless(int Condition, int Dst, int Src, int Imm) {
  emit(BPF_JMP | Condition, Dst, Src, 2, Imm);
  leave();
}

static char Log[1 << 16];

bool bpf::said(const char *Words) { return strstr(Log, Words); }

static void setTarget(bpf_attr &Request, const Subject &Of) {
  if (Of.Type != BPF_PROG_TYPE_STRUCT_OPS) {
    Request.attach_btf_id =
        findType(Of.Target, Of.Attach == BPF_TRACE_RAW_TP ? BTF_KIND_TYPEDEF
                                                          : BTF_KIND_FUNC);
    return;
  }
  Request.attach_btf_id = findType(Of.Target, BTF_KIND_STRUCT);
  auto *Members = reinterpret_cast<const btf_member *>(
      getTypes()[Request.attach_btf_id] + 1);
  while (getString(Members[Request.expected_attach_type].name_off) !=
         Of.Kind.Target)
    ++Request.expected_attach_type;
}

bool Program::submit(const char *Licence) const {
  bpf_attr Request = makeRequest();
  Request.prog_type = Of->Type;
  Request.expected_attach_type = Of->Attach;
  Request.prog_flags = Of->Kind.IsSleepable ? BPF_F_SLEEPABLE : 0;
  Request.insns = uintptr_t(Code.data());
  Request.insn_cnt = Code.size();
  Request.license = uintptr_t(Licence);
  Request.log_level = 1;
  Request.log_buf = uintptr_t(Log);
  Request.log_size = sizeof(Log);
  if (Of->Target)
    setTarget(Request, *Of);
  Log[0] = 0;
  int Loaded = request(BPF_PROG_LOAD, Request);
  return Loaded >= 0 && !close(Loaded);
}

bool Program::loads() const {
  Program Whole = *this;
  Whole.leave();
  return Whole.submit("GPL");
}

bool Program::passes(const char *Licence) const {
  Program Whole = *this;
  // Nothing else uses this register.
  Whole.copy(0, 9);
  Whole.leave();
  Whole.submit(Licence);
  return said("R9 !read_ok");
}

std::string Program::describe(int Register) const {
  // The kernel names the type as it refuses the register as a map.
  Program Whole = *this;
  Whole.copy(1, Register);
  Whole.call(BPF_FUNC_map_lookup_elem);
  Whole.passes();
  if (said("helper access to the packet"))
    return "packet";
  StringRef Name = StringRef(Log).split("R1 type=").second.split(' ').first;
  if (Name == "pkt" || Name == "pkt_meta")
    return "packet";
  // Old kernels have other names, and newer ones add how far they trust it.
  if (Name == "inv")
    return "scalar";
  if (Name.contains("ptr_"))
    return Name.contains("or_null") ? "ptr_or_null" : "ptr";
  for (StringRef Prefix : {"alloc_", "ringbuf_"})
    Name.consume_front(Prefix);
  return Name.str();
}

std::string bpf::describe(SocketKind View, bool MayBeNull) {
  const char *Names[] = {"sock_common", "sock", "tcp_sock", "xdp_sock"};
  return Names[unsigned(View)] + std::string(MayBeNull ? "_or_null" : "");
}
