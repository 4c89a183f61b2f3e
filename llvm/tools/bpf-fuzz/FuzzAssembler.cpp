//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Any text must give a result or an error, in both byte orders.
//
//===----------------------------------------------------------------------===//

#include "MCLayer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace llvm::bpf;

/// Directives are LLVM's. Some read files or ask for any amount of memory, so
/// only those that meet the backend's code are let through.
static bool hasOnlyHarmlessDirectives(StringRef Source) {
  for (size_t Dot = Source.find('.'); Dot != StringRef::npos;
       Dot = Source.find('.', Dot + 1)) {
    StringRef Name = Source.substr(Dot + 1).take_while(isAlnum);
    if (!is_contained({"", "L", "byte", "short", "long", "quad", "text", "data",
                       "bss", "globl", "weak", "set"},
                      Name))
      return false;
  }
  return true;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  StringRef Source = toStringRef(ArrayRef(Data, Size));
  if (!hasOnlyHarmlessDirectives(Source))
    return -1;
  bool Little =
      MCLayer::get(false).assemble(Source, MCLayer::Output::Object).has_value();
  bool Big =
      MCLayer::get(true).assemble(Source, MCLayer::Output::Object).has_value();
  require(Little == Big, "only one byte order assembles this");
  if (Little)
    MCLayer::get(false).assemble(Source, MCLayer::Output::Assembly);
  return 0;
}
