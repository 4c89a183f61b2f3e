//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Features, and the CPUs that are sets of them. They limit code generation
// only: the assembler takes every instruction on every CPU.
//
//===----------------------------------------------------------------------===//

class Feature<string name, string description>
    : SubtargetFeature<name, "Has" # !substr(NAME, !size("Feature")), "true",
                       description>;

def FeatureJmpExt : Feature<"jmp-ext", "Less-than jumps">;
def FeatureAlu32 : Feature<"alu32", "32-bit arithmetic">;
def FeatureJmp32 : Feature<"jmp32", "32-bit comparisons and atomics">;
def FeatureLdsx : Feature<"ldsx", "Sign-extending loads">;
def FeatureMovsx : Feature<"movsx", "Sign-extending moves">;
def FeatureBswap : Feature<"bswap", "Unconditional byte swaps">;
def FeatureSdivSmod : Feature<"sdiv-smod", "Signed division and remainder">;
def FeatureGotol : Feature<"gotol", "Jumps with a 32-bit distance">;
def FeatureStoreImm : Feature<"storeimm", "Stores of an immediate anywhere">;
def FeatureLoadAcqStoreRel
    : Feature<"load-acq-store-rel", "Acquiring loads and releasing stores">;
def FeatureGotox : Feature<"gotox", "Indirect jumps">;

def FeatureDwarfRIS
    : Feature<"dwarfris", "No relocations between DWARF sections">;
def FeatureMisalignedAccess
    : Feature<"allows-misaligned-mem-access", "Misaligned loads and stores">;
def FeatureDummy : Feature<"dummy", "No effect">;

defvar V2 = [FeatureJmpExt];
defvar V3 = V2 # [FeatureAlu32, FeatureJmp32];
defvar V4 = V3 # [FeatureLdsx, FeatureMovsx, FeatureBswap, FeatureSdivSmod,
                  FeatureGotol, FeatureStoreImm, FeatureLoadAcqStoreRel,
                  FeatureGotox];

def : ProcessorModel<"generic", NoSchedModel, []>;
def : ProcessorModel<"probe", NoSchedModel, []>;
def : ProcessorModel<"v1", NoSchedModel, []>;
def : ProcessorModel<"v2", NoSchedModel, V2>;
def : ProcessorModel<"v3", NoSchedModel, V3>;
def : ProcessorModel<"v4", NoSchedModel, V4>;
