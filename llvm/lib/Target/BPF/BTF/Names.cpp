//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Makes names that the kernel accepts.
//
//===----------------------------------------------------------------------===//

#include "BTF/Names.h"
#include "Kernel/Limits.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

static bool isIdentifierChar(char C) {
  return isAlnum(C) || C == '_' || C == '.';
}

bool bpf::isValidIdentifier(StringRef Name) {
  return !Name.empty() && Name.size() <= bpf::MaxNameLength &&
         !isDigit(Name.front()) && all_of(Name, isIdentifierChar);
}

std::string bpf::makeIdentifier(StringRef Name) {
  std::string Result;
  if (Name.empty() || isDigit(Name.front()))
    Result = "_";
  for (char C : Name) {
    if (isIdentifierChar(C))
      Result += C;
    else
      Result += "_" + toHex(StringRef(&C, 1)) + "_";
  }
  return Result.substr(0, bpf::MaxNameLength);
}
