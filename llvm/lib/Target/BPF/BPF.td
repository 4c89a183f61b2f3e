//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The instruction set together with the rules that select it.
//
//===----------------------------------------------------------------------===//

include "ISA/ISA.td"
include "ISel/Nodes.td"
include "ISel/Patterns.td"
