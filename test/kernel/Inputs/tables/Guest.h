// Puts small programs to the verifier of the kernel that this runs on. Most are
// wrong in their last instruction: the message tells how far they got, and
// nothing has to be compiled.

#ifndef TEST_KERNEL_INPUTS_TABLES_GUEST_H
#define TEST_KERNEL_INPUTS_TABLES_GUEST_H

#include "Kernel/Maps.h"
#include "Kernel/Prototypes.h"
#include <linux/bpf.h>
#include <linux/btf.h>
#include <vector>

namespace llvm::bpf {

/// The version that the tables are asked about.
extern KernelVersion Kernel;

/// A kind of program, in the kernel's numbers and as the tables see it.
struct Subject {
  const char *Section;
  unsigned Type, Attach;
  /// Its context is probed up to this offset.
  int ContextSize = 0;
  /// The name of what it attaches to, in the kernel's types.
  const char *Target = nullptr;
  ProgramKind Kind = {};
};

/// The kernel's types, by id.
const std::vector<const btf_type *> &getTypes();
StringRef getName(const btf_type &Type);
StringRef getString(unsigned Offset);
/// Returns 0 if there is none.
unsigned findType(StringRef Name, unsigned Kind);

/// Each returns a descriptor, or -1 if the kernel has no such map.
int getMap(MapType Type);
int getData(bool IsReadOnly);
constexpr int DataSize = 64;

class Program {
public:
  explicit Program(const Subject &Of) : Of(&Of) {}

  void emit(int Opcode, int Dst, int Src = 0, int Offset = 0, int Imm = 0);
  void call(int Helper) { emit(BPF_JMP | BPF_CALL, 0, 0, 0, Helper); }
  void set(int Dst, int Imm) { emit(BPF_ALU64 | BPF_MOV, Dst, 0, 0, Imm); }
  void add(int Dst, int Imm) { emit(BPF_ALU64 | BPF_ADD, Dst, 0, 0, Imm); }
  void copy(int Dst, int Src) { emit(BPF_ALU64 | BPF_MOV | BPF_X, Dst, Src); }
  void setWide(int Dst, int64_t Value, int Meaning = 0);
  void load(int Dst, int Base, int Offset, unsigned Size);
  void store(int Base, int Offset, int Src, unsigned Size);
  /// Ends the program properly, unless the comparison holds.
  void leaveUnless(int Condition, int Dst, int Src = 0, int Imm = 0);
  void leave();

  /// Whether the program loads with a proper end.
  bool loads() const;
  /// Whether the verifier gets to the end without a complaint.
  bool passes(const char *Licence = "GPL") const;
  /// The kernel's name for the type of a register at the end, or nothing.
  std::string describe(int Register) const;

private:
  bool submit(const char *Licence) const;

  const Subject *Of;
  std::vector<bpf_insn> Code;
};

/// Whether the verifier said this about the last program.
bool said(const char *Words);

/// Whether to ask a question of which there are many alike. Those that tell less
/// are asked \p Rarity times more seldom.
bool isSampled(unsigned Rarity = 1);

/// Compares the answers to a question, and prints it if they differ.
[[gnu::format(printf, 4, 5)]] void expect(const char *Topic, StringRef OfKernel,
                                          StringRef OfTables,
                                          const char *Question, ...);

inline StringRef yesOrNo(bool Answer) { return Answer ? "yes" : "no"; }

/// The kernel's name for the type of a pointer to a socket.
std::string describe(SocketKind View, bool MayBeNull);

/// Loads the first such field of the context, if there is one.
bool findField(Program &Code, const Subject &S, ContextField::Kind Wanted,
               int Context, int Dst);
/// Loads a pointer to DataSize bytes of the packet, using r4 and r5.
bool findPacket(Program &Code, const Subject &S, int Context, int Dst);

bool mayCall(unsigned Helper, const Subject &Caller);

void probeFields(ArrayRef<Subject> Subjects);
void probePrototypes(ArrayRef<Subject> Subjects);
void probeMaps(ArrayRef<Subject> Subjects);

} // namespace llvm::bpf

#endif // TEST_KERNEL_INPUTS_TABLES_GUEST_H
