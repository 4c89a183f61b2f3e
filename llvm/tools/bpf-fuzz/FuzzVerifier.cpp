//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Any bytes must be refused as an object, or get a verdict for each program.
//
//===----------------------------------------------------------------------===//

#include "Explain/Explain.h"
#include "Loader/Object.h"
#include "Verifier/Verifier.h"

using namespace llvm;
using namespace llvm::bpf;

/// The second table starts where the magic number of the first comes again.
static void readTypesWithModule(StringRef Bytes) {
  StringRef Module = Bytes.substr(Bytes.rfind(Bytes.take_front(2)));
  model::Types Excerpt, Kernel;
  if (errorToBool(model::Types::read(Bytes).moveInto(Kernel)) ||
      errorToBool(model::Types::read(Bytes).moveInto(Excerpt)) ||
      errorToBool(Kernel.addModule(Module)))
    return;
  consumeError(Kernel.addModule(Module, &Excerpt));
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  MemoryBufferRef Buffer({reinterpret_cast<const char *>(Data), Size}, "");
  readTypesWithModule(Buffer.getBuffer());
  loader::Options Given;
  Given.Kernel = TestedKernels[Size % std::size(TestedKernels)];
  std::optional<loader::Object> Contents =
      expectedToOptional(loader::Object::read(Buffer, Given));
  for (unsigned N = 0; Contents && N < Contents->getNumPrograms(); ++N) {
    model::Program Code = Contents->link(N);
    model::VerifierOptions Options;
    Options.Kernel = Given.Kernel;
    Options.Budget = 2000;
    if (model::Verdict Result = model::verify(Code, Options);
        Result.Is == model::Verdict::Rejected) {
      explain::Sources Source(Buffer);
      explain::explainRejection(Code, Result, Source);
    }
  }
  return 0;
}
