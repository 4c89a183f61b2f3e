//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The manual has an example for each of these.
//
//===----------------------------------------------------------------------===//

#include "Explain/Cures.h"

using namespace llvm;
using namespace llvm::bpf;
using model::Fault;

std::string explain::getCure(const model::Verdict &Result, StringRef Name) {
  switch (Result.Kind) {
  case Fault::NullPointer:
    if (Result.Culprit.isZero())
      return "leave this path before the pointer is used";
    return Name.empty() || Name.starts_with("&")
               ? "test it for null first"
               : ("test it first: if (!" + Name + ") return ...;").str();
  case Fault::NotAPointer:
    return "memory that the kernel does not track is read with "
           "bpf_probe_read_kernel() or bpf_probe_read_user(); a pointer that "
           "is "
           "kept in a map or a global variable comes back as a number";
  case Fault::StalePacket:
    return "read 'data' and 'data_end' from the context again, and repeat the "
           "check";
  case Fault::UseAfterRelease:
    return "use it before it is released";
  case Fault::UnboundedOffset:
    return "check both of its bounds first, or make it unsigned and check the "
           "upper one";
  case Fault::PacketBounds:
    return "check it first: if ((void *)(p + 1) > data_end) return ...;";
  case Fault::PacketOffset:
    return "check that the offset is below the longest packet first";
  case Fault::MemoryBounds:
  case Fault::StackBounds:
    if (Result.SizeRegister)
      return "check the size against the room that is left first";
    return Result.Culprit.Range.isConstant()
               ? "the type or the size is too large for the object"
               : "check the index against the length first";
  case Fault::BadSize:
    return "check the size first, or use a constant";
  case Fault::UnsetStack:
  case Fault::UnsetValue:
    return "initialise the variable, as with '= {}'";
  case Fault::ContextAccess:
    return "check that the section's name and the type of the context match";
  case Fault::Unavailable:
    return "the section's name gives the program's type, and each type has its "
           "own helpers and maps";
  case Fault::NotGPL:
    return "declare the licence: char LICENSE[] SEC(\"license\") = \"GPL\";";
  case Fault::Leak:
    return "release it on every path; a record of a ring buffer is submitted "
           "or "
           "discarded";
  case Fault::Lock:
    return "unlock on every path, and call nothing in between";
  case Fault::Sleep:
    return "only programs in a section such as \"lsm.s\" or \"uprobe.s\" may "
           "sleep";
  case Fault::Untrusted:
    return "take a reference to it, or read it under bpf_rcu_read_lock()";
  case Fault::GlobalSignature:
    return "make the function static";
  case Fault::StackDepth:
    return "move large variables to a per-CPU array";
  case Fault::UndefinedSymbol:
    return "BPF has no C library: define the function in the program";
  case Fault::EndlessLoop:
    return "give the loop a counter with a constant bound";
  case Fault::TooManyBranches:
  case Fault::TooComplex:
    return "give loops constant bounds, use bpf_loop(), or move a body to a "
           "global function, which is verified once";
  case Fault::MisjudgedCallback:
    return "keep what the callback changes in a map or a global variable";
  default:
    return "";
  }
}
