//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The layouts are those of Linux's uapi/linux/bpf.h.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Contexts.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace llvm::bpf;

static constexpr NetworkContext Contexts[] = {
    {"__sk_buff"},     {"xdp_md"},
    {"bpf_sock_addr"}, {"bpf_sk_lookup"},
    {"bpf_sysctl"},    {"bpf_sock_ops", 192},
    {"sk_msg_md", 0},  {"sk_reuseport_md", 0},
    {"bpf_sockopt", 8}};

const NetworkContext *bpf::findContextByName(StringRef Name) {
  const NetworkContext *Found = find_if(
      Contexts, [&](const NetworkContext &C) { return C.Name == Name; });
  return Found == std::end(Contexts) ? nullptr : Found;
}

const NetworkContext *bpf::findContextBySection(StringRef Section) {
  return findContextByName(StringSwitch<StringRef>(Section.ltrim('?'))
                               .StartsWith("sk_msg", "sk_msg_md")
                               .StartsWith("sk_reuseport", "sk_reuseport_md")
                               .StartsWith("sk_lookup", "bpf_sk_lookup")
                               .StartsWith("sockops", "bpf_sock_ops")
                               .StartsWith("cgroup/getsockopt", "bpf_sockopt")
                               .StartsWith("cgroup/setsockopt", "bpf_sockopt")
                               .StartsWith("cgroup", "bpf_sock_addr")
                               .StartsWith("tc", "__sk_buff")
                               .StartsWith("classifier", "__sk_buff")
                               .StartsWith("action", "__sk_buff")
                               .StartsWith("socket", "__sk_buff")
                               .StartsWith("sk_skb", "__sk_buff")
                               .Default(""));
}
