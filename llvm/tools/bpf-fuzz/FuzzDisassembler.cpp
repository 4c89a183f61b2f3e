//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Any bytes must decode or be refused, and what decodes must assemble to the
// same bytes again.
//
//===----------------------------------------------------------------------===//

#include "MCLayer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;
using namespace llvm::bpf;

static StringRef getCode(StringRef Object) {
  auto File = cantFail(object::ObjectFile::createELFObjectFile({Object, ""}));
  return cantFail(find_if(File->sections(), [](object::SectionRef Section) {
                    return Section.isText();
                  })->getContents());
}

static void check(const MCLayer &Layer, ArrayRef<uint8_t> Bytes) {
  auto [Size, Text] = Layer.disassemble(Bytes);
  require(Size <= Bytes.size() && (Size || Bytes.empty()), "wrong size");
  if (Text.empty())
    return;
  std::optional<std::string> Object =
      Layer.assemble(Text, MCLayer::Output::Object);
  require(Object.has_value(), "cannot assemble " + Text);
  ArrayRef<uint8_t> Code = arrayRefFromStringRef(getCode(*Object));
  // The text of a call does not say what kind of function it calls.
  bool IsSame = StringRef(Text).starts_with("\tcall ")
                    ? Layer.disassemble(Code).Text == Text
                    : Code == Bytes.take_front(Size);
  require(IsSame, "other bytes result from " + Text);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  for (bool BigEndian : {false, true})
    check(MCLayer::get(BigEndian), ArrayRef(Data, Size));
  return 0;
}
