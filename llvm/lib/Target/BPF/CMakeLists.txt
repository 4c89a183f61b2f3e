add_llvm_component_group(BPF)

include_directories(${CMAKE_CURRENT_SOURCE_DIR})
include_directories(SYSTEM ${CMAKE_CURRENT_BINARY_DIR})

# The MC layer is generated from the instruction set alone.
set(LLVM_TARGET_DEFINITIONS ISA/ISA.td)
tablegen(LLVM BPFGenRegisterInfo.inc -gen-register-info)
tablegen(LLVM BPFGenSubtargetInfo.inc -gen-subtarget)
tablegen(LLVM BPFGenInstrInfo.inc -gen-instr-info)
tablegen(LLVM BPFGenSearchableTables.inc -gen-searchable-tables)
tablegen(LLVM BPFGenAsmWriter.inc -gen-asm-writer)
tablegen(LLVM BPFGenMCCodeEmitter.inc -gen-emitter)
tablegen(LLVM BPFGenDisassemblerTables.inc -gen-disassembler)

set(LLVM_TARGET_DEFINITIONS BPF.td)
tablegen(LLVM BPFGenDAGISel.inc -gen-dag-isel)
tablegen(LLVM BPFGenSDNodeInfo.inc -gen-sd-node-info)

add_public_tablegen_target(BPFCommonTableGen)

add_llvm_target(BPFCodeGen
  BPFPipeline.cpp
  BPFTargetMachine.cpp
  BPFTargetTransformInfo.cpp
  Analysis/Conditions.cpp
  Analysis/Helpers.cpp
  Analysis/LinearForm.cpp
  Analysis/ObjectExtent.cpp
  Analysis/PointerKind.cpp
  Analysis/RangeRules.cpp
  Analysis/Ranges.cpp
  BTF/Declarations.cpp
  BTF/Names.cpp
  BTF/Records.cpp
  BTF/SourceFiles.cpp
  BTF/TypeTable.cpp
  BTF/TypeTranslator.cpp
  BTF/Writer.cpp
  CORE/AccessCall.cpp
  CORE/BitFields.cpp
  CORE/DebugTypes.cpp
  CORE/FieldPath.cpp
  CORE/LegalizeRelocations.cpp
  CORE/LowerIntrinsics.cpp
  CORE/Relocation.cpp
  CORE/TypeQueries.cpp
  Emit/BPFAsmPrinter.cpp
  Emit/BTFEmitter.cpp
  Emit/JumpTables.cpp
  Expand/Atomics.cpp
  Expand/Builders.cpp
  Expand/CallTargets.cpp
  Expand/ComputedGotos.cpp
  Expand/DistantLoads.cpp
  Expand/Division.cpp
  Expand/ExpansionContext.cpp
  Expand/Expansions.cpp
  Expand/Failures.cpp
  Expand/FitStack.cpp
  Expand/FloatingPoint.cpp
  Expand/ForeignIR.cpp
  Expand/FramePlan.cpp
  Expand/FunctionPointers.cpp
  Expand/Functions.cpp
  Expand/HeldResources.cpp
  Expand/MemoryRoutines.cpp
  Expand/PacketSlices.cpp
  Expand/PointerTables.cpp
  Expand/PromoteVariables.cpp
  Expand/Queries.cpp
  Expand/Recursion.cpp
  Expand/Signatures.cpp
  Expand/SoftFloat.cpp
  Expand/StopRecord.cpp
  Expand/Stops.cpp
  Expand/StringRoutines.cpp
  Expand/StructResults.cpp
  Expand/TableLookups.cpp
  Expand/TablePlaces.cpp
  Expand/Unsupported.cpp
  Expand/VariableArrays.cpp
  ISel/BPFISelDAGToDAG.cpp
  ISel/BPFISelLowering.cpp
  ISel/Calls.cpp
  ISel/Combines.cpp
  ISel/CutLongBlocks.cpp
  ISel/InlineAsm.cpp
  ISel/LowerTraps.cpp
  ISel/PinAccesses.cpp
  ISel/Preferences.cpp
  ISel/Selects.cpp
  Machine/BPFFrameLowering.cpp
  Machine/BPFInstrInfo.cpp
  Machine/BPFRegisterInfo.cpp
  Machine/BPFSubtarget.cpp
  Machine/InstrFacts.cpp
  MachinePasses/ArmOrder.cpp
  MachinePasses/AvoidLessThan.cpp
  MachinePasses/BitTests.cpp
  MachinePasses/Branches.cpp
  MachinePasses/ChainOffsets.cpp
  MachinePasses/CheckFrameSize.cpp
  MachinePasses/ClearResults.cpp
  MachinePasses/ClearStaleSlots.cpp
  MachinePasses/CloseDeadEnds.cpp
  MachinePasses/CloseLoops.cpp
  MachinePasses/DefineUndefined.cpp
  MachinePasses/DelayResults.cpp
  MachinePasses/DelayUpdates.cpp
  MachinePasses/ExitInPlace.cpp
  MachinePasses/FastcallSpills.cpp
  MachinePasses/FinishInstructions.cpp
  MachinePasses/FoldAddresses.cpp
  MachinePasses/FoldJoins.cpp
  MachinePasses/FreeRegisters.cpp
  MachinePasses/GroupConstantEdges.cpp
  MachinePasses/GuardPoison.cpp
  MachinePasses/ImmediateStores.cpp
  MachinePasses/JumpIslands.cpp
  MachinePasses/LayOutBlocks.cpp
  MachinePasses/LinkSpills.cpp
  MachinePasses/Liveness.cpp
  MachinePasses/MarkUnspillable.cpp
  MachinePasses/MergeRules.cpp
  MachinePasses/MergeStores.cpp
  MachinePasses/MergeTails.cpp
  MachinePasses/NarrowSpills.cpp
  MachinePasses/OrderStackSums.cpp
  MachinePasses/Passes.cpp
  MachinePasses/Promises.cpp
  MachinePasses/PropagateVariables.cpp
  MachinePasses/RemoveExtensions.cpp
  MachinePasses/ReuseValues.cpp
  MachinePasses/ShareConstants.cpp
  MachinePasses/ShortenBranches.cpp
  MachinePasses/ShortenReturns.cpp
  MachinePasses/SimplifyPatchable.cpp
  MachinePasses/SinkCommonCode.cpp
  MachinePasses/StackReaders.cpp
  MachinePasses/StackRoom.cpp
  MachinePasses/Utils.cpp
  Optimize/CompareMemory.cpp
  Optimize/ComputeComparisons.cpp
  Optimize/DeclareVariables.cpp
  Optimize/GroupGlobals.cpp
  Optimize/LowerSwitches.cpp
  Optimize/MergePacketChecks.cpp
  Optimize/OrderForPressure.cpp
  Optimize/RaiseAlignment.cpp
  Optimize/ReduceCounters.cpp
  Optimize/SplitConditions.cpp
  Repair/AddressWeb.cpp
  Repair/Arguments.cpp
  Repair/Barriers.cpp
  Repair/Bounds.cpp
  Repair/Checks.cpp
  Repair/Context.cpp
  Repair/Gaps.cpp
  Repair/Loops.cpp
  Repair/NullChecks.cpp
  Repair/Packets.cpp
  Repair/Repairs.cpp
  Repair/Selection.cpp
  Repair/SimplifyPointers.cpp
  Repair/SplitMinMax.cpp
  Support/Diagnostics.cpp
  Support/IRPassRunner.cpp
  Support/Languages.cpp
  Support/Options.cpp
  Support/Rewrites.cpp
  Transforms/AdaptCXX.cpp
  Transforms/Arenas.cpp
  Transforms/PlainSections.cpp
  Transforms/ReplaceRuntime.cpp
  Transforms/StackSaves.cpp
  Transforms/StaticOffsets.cpp
  Walk/Arrangement.cpp
  Walk/Interval.cpp
  Walk/Knowledge.cpp
  Walk/Outline.cpp
  Walk/SteerCheckpoints.cpp
  Walk/StepWriter.cpp
  Walk/VerifierWalk.cpp

  LINK_COMPONENTS
  Analysis
  AsmPrinter
  BPFDesc
  BPFInfo
  BPFKernel
  CodeGen
  CodeGenTypes
  Core
  Demangle
  IPO
  InstCombine
  MC
  Passes
  Scalar
  SelectionDAG
  Support
  Target
  TargetParser
  TransformUtils

  ADD_TO_COMPONENT
  BPF
  )

add_subdirectory(AsmParser)
add_subdirectory(Disassembler)
add_subdirectory(Kernel)
add_subdirectory(Loader)
add_subdirectory(MCTargetDesc)
add_subdirectory(TargetInfo)
add_subdirectory(Verifier)
