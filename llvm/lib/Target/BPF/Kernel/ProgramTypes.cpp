//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The names of sections are libbpf's. The values are those of uapi/linux/bpf.h.
//
//===----------------------------------------------------------------------===//

#include "Kernel/ProgramTypes.h"

using namespace llvm;
using namespace llvm::bpf;

namespace {
struct SectionRefusal {
  StringLiteral Prefix;
  Refusal Result;
};
constexpr int Drop = 2, Allow = 1, NotPermitted = -1, BadAddress = -14;
} // namespace

/// The first match counts. Zero suits all others: it is XDP_ABORTED, SK_DROP
/// and NF_DROP, denies a cgroup's operation, and ends a tracing program.
static constexpr SectionRefusal Refusals[] = {
    {"action", {Drop}},
    {"cgroup/getpeername", {Allow}},
    {"cgroup/getsockname", {Allow}},
    {"cgroup/recvmsg", {Allow}},
    {"classifier", {Drop}},
    {"flow_dissector", {Drop}},
    // These hooks answer yes or no.
    {"lsm/audit_rule_known", {0}},
    {"lsm/inode_xattr_skipcap", {0}},
    {"lsm/xfrm_state_pol_flow_match", {0}},
    {"lsm_cgroup", {0, Allow}},
    {"lsm", {NotPermitted, 0}},
    {"lwt_", {Drop}},
    {"netkit", {Drop}},
    {"syscall", {BadAddress}},
    {"tc", {Drop}},
};

bool bpf::isProgramSection(StringRef Section) {
  return !Section.empty() && !Section.starts_with(".text");
}

Refusal bpf::getRefusal(StringRef Section) {
  // A question mark says that the program is not loaded by default.
  Section.consume_front("?");
  for (const SectionRefusal &Row : Refusals)
    if (Section.starts_with(Row.Prefix))
      return Row.Result;
  return {};
}
