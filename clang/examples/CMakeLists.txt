# A project of its own, which builds the loader with an installed llvm-bpf.
cmake_minimum_required(VERSION 3.20)
project(firewall-example C)

find_package(llvm-bpf REQUIRED)
llvm_bpf_add_skeleton(firewall firewall.bpf.c OPTIONS -Wall)

add_executable(loader loader.c)
target_link_libraries(loader PRIVATE firewall bpf elf z)
