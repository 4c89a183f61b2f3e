//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// BPF's own nodes in the selection DAG.
//
//===----------------------------------------------------------------------===//

def Call : SDNode<"BPFISD::CALL", SDTypeProfile<0, -1, [SDTCisVT<0, i64>]>,
                  [SDNPHasChain, SDNPOptInGlue, SDNPOutGlue, SDNPVariadic]>;

def Exit : SDNode<"BPFISD::EXIT", SDTNone,
                  [SDNPHasChain, SDNPOptInGlue, SDNPVariadic]>;

// Its operand, hidden from the DAG combiner.
def Opaque : SDNode<"BPFISD::OPAQUE", SDTIntUnaryOp>;
