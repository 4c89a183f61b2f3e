math(EXPR version_number "${PROJECT_VERSION_MAJOR} * 10000 + \
${PROJECT_VERSION_MINOR} * 100 + ${PROJECT_VERSION_PATCH}")

add_library(BPFDriver OBJECT
  Driver/CommandLine.cpp
  Driver/Driver.cpp
  Driver/Identity.cpp)
target_include_directories(BPFDriver INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(BPFDriver PRIVATE
  BPF_MULTIARCH="${CMAKE_LIBRARY_ARCHITECTURE}"
  BPF_VERSION="${PROJECT_VERSION}"
  BPF_VERSION_NUMBER="${version_number}")

file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/Headers ${PROJECT_BINARY_DIR}/include
  SYMBOLIC)
install(DIRECTORY Headers/ DESTINATION ${BPF_INSTALL_HOME}/include)
