add_llvm_component_group(BPF)

include_directories(${CMAKE_CURRENT_SOURCE_DIR})
include_directories(SYSTEM ${CMAKE_CURRENT_BINARY_DIR})

# The MC layer is generated from the instruction set alone.
set(LLVM_TARGET_DEFINITIONS ISA/ISA.td)
tablegen(LLVM BPFGenRegisterInfo.inc -gen-register-info)
tablegen(LLVM BPFGenSubtargetInfo.inc -gen-subtarget)
tablegen(LLVM BPFGenInstrInfo.inc -gen-instr-info)
tablegen(LLVM BPFGenSearchableTables.inc -gen-searchable-tables)
include(ISA/Tables.cmake)

set(LLVM_TARGET_DEFINITIONS BPF.td)
tablegen(LLVM BPFGenDAGISel.inc -gen-dag-isel)
tablegen(LLVM BPFGenSDNodeInfo.inc -gen-sd-node-info)

add_public_tablegen_target(BPFCommonTableGen)

file(GLOB sources CONFIGURE_DEPENDS *.cpp Analysis/*.cpp BTF/*.cpp CORE/*.cpp
  Emit/*.cpp Expand/*.cpp ISel/*.cpp Machine/*.cpp MachinePasses/*.cpp
  Optimize/*.cpp Repair/*.cpp Support/*.cpp Transforms/*.cpp)

add_llvm_target(BPFCodeGen ${sources}

  LINK_COMPONENTS
  Analysis
  AsmPrinter
  BPFDesc
  BPFInfo
  CodeGen
  CodeGenTypes
  Core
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

file(GLOB libraries CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(library ${libraries})
  cmake_path(GET library PARENT_PATH directory)
  add_subdirectory(${directory})
endforeach()
