//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Presents each function of Passes.def to the pass manager.
//
//===----------------------------------------------------------------------===//

#include "MachinePasses/Passes.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace llvm::bpf;

static cl::opt<bool>
    DisablePeepholes("disable-bpf-peephole",
                     cl::desc("BPF: run only the machine passes that "
                              "correctness needs"));

namespace {
enum Need { Required, Optional };

struct Description {
  bool (*Run)(MachineFunction &);
  Need Necessity;
  PassInfo Info;
};

class Adaptor final : public MachineFunctionPass {
public:
  // The pass manager uses only the identifier's address.
  explicit Adaptor(const Description &Desc)
      : MachineFunctionPass(
            *static_cast<char *>(const_cast<void *>(Desc.Info.getTypeInfo()))),
        Desc(Desc) {}

  bool runOnMachineFunction(MachineFunction &MF) override {
    if (Desc.Necessity == Optional &&
        (DisablePeepholes || skipFunction(MF.getFunction()) ||
         MF.getTarget().getOptLevel() == CodeGenOptLevel::None))
      return false;
    return Desc.Run(MF);
  }

private:
  const Description &Desc;
};

#define MACHINE_PASS(FUNCTION, ...) const char FUNCTION##ID = 0;
#include "MachinePasses/Passes.def"

const Description Descriptions[] = {
#define MACHINE_PASS(FUNCTION, NAME, TEXT, NEED)                               \
  {FUNCTION, NEED,                                                             \
   PassInfo(                                                                   \
       TEXT, NAME, &FUNCTION##ID,                                              \
       [] { return createMachinePass(MachinePass::FUNCTION); }, false,         \
       false)},
#include "MachinePasses/Passes.def"
};
} // namespace

Pass *bpf::createMachinePass(MachinePass Which) {
  return new Adaptor(Descriptions[static_cast<size_t>(Which)]);
}

void bpf::registerMachinePasses(PassRegistry &Registry) {
  for (const Description &Desc : Descriptions)
    Registry.registerPass(Desc.Info);
}
