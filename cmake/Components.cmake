# Stand-alone versions of the commands with which an in-tree target declares its
# libraries. LLVM's own assume that every other component is being built too.

function(add_llvm_component_group name)
endfunction()

function(add_llvm_component_library name)
  cmake_parse_arguments(ARG "" "ADD_TO_COMPONENT" "LINK_COMPONENTS" ${ARGN})
  add_library(${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  add_dependencies(${name} ${LLVM_COMMON_DEPENDS})
  # All components but ours are in libLLVM.
  list(FILTER ARG_LINK_COMPONENTS INCLUDE REGEX "^BPF")
  list(TRANSFORM ARG_LINK_COMPONENTS PREPEND LLVM)
  target_link_libraries(${name} PUBLIC ${ARG_LINK_COMPONENTS})
  set_property(GLOBAL APPEND PROPERTY BPF_COMPONENTS ${name})
endfunction()

function(add_llvm_target name)
  add_llvm_component_library(LLVM${name} ${ARGN})
  # The model has no use for IR, and has a Value and a Function of its own.
  set(model ${ARGN})
  list(FILTER model INCLUDE REGEX "^(Explain|Loader|Verifier)/")
  set_source_files_properties(${model} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
  target_precompile_headers(LLVM${name} PRIVATE
    <llvm/Analysis/ValueTracking.h>
    <llvm/CodeGen/AsmPrinter.h>
    <llvm/CodeGen/MachineFunctionPass.h>
    <llvm/CodeGen/SelectionDAG.h>
    <llvm/CodeGen/TargetInstrInfo.h>
    <llvm/CodeGen/TargetLowering.h>
    <llvm/IR/DebugInfoMetadata.h>
    <llvm/IR/DiagnosticInfo.h>
    <llvm/IR/IRBuilder.h>
    <llvm/IR/InstIterator.h>
    <llvm/IR/IntrinsicInst.h>
    <llvm/IR/Module.h>
    <llvm/IR/PatternMatch.h>
    <llvm/Passes/PassBuilder.h>)
endfunction()
