# A script: copies the executable STOCK to TOOL, which loads LIBRARY first.

cmake_path(GET LIBRARY FILENAME name)
set(copy ${TOOL}.new)
# patchelf 0.14 damages a file when it is asked for both changes at once.
execute_process(
  COMMAND ${PATCHELF} --add-needed ${name} --output ${copy} ${STOCK}
  COMMAND_ERROR_IS_FATAL ANY)
execute_process(
  COMMAND ${PATCHELF} --set-rpath $ORIGIN/../lib:${LLVM_LIBRARY_DIR} ${copy}
  COMMAND_ERROR_IS_FATAL ANY)

# Compiler caches know a compiler by its executable alone, so that must change
# when the backend does.
file(SHA256 ${LIBRARY} hash)
file(APPEND ${copy} "\nllvm-bpf ${hash}\n")
file(RENAME ${copy} ${TOOL})
