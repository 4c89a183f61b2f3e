//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The pointers in the kernel's structures that the verifier takes to be valid.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Availability.h"
#include "Kernel/Kfuncs.h"

using namespace llvm;
using namespace llvm::bpf;

namespace {
struct TrustedField {
  StringLiteral Struct, Field;
  FieldTrust Trust;
  KernelVersion Since;
};
} // namespace

static constexpr TrustedField TrustedFields[] = {
    {"task_struct", "cpus_ptr", FieldTrust::Rcu, {6, 3}},
    {"task_struct", "cgroups", FieldTrust::Rcu, {6, 4}},
    {"task_struct", "real_parent", FieldTrust::Rcu, {6, 4}},
    {"task_struct", "group_leader", FieldTrust::Rcu, {6, 4}},
    {"cgroup", "kn", FieldTrust::Rcu, {6, 4}},
    {"css_set", "dfl_cgrp", FieldTrust::Rcu, {6, 4}},
    {"cgroup_subsys_state", "cgroup", FieldTrust::Rcu, Linux7v3},

    {"mm_struct", "exe_file", FieldTrust::RcuOrNull, {6, 4}},
    {"mm_struct", "owner", FieldTrust::RcuOrNull, Linux7v3},
    {"sk_buff", "sk", FieldTrust::RcuOrNull, {6, 4}},
    {"request_sock", "sk", FieldTrust::RcuOrNull, {6, 4}},

    {"bpf_iter_meta", "seq", FieldTrust::Trusted, {6, 4}},
    {"bpf_iter__task", "meta", FieldTrust::Trusted, {6, 4}},
    {"bpf_iter__task", "task", FieldTrust::Trusted, {6, 4}},
    {"linux_binprm", "file", FieldTrust::Trusted, {6, 4}},
    {"file", "f_inode", FieldTrust::Trusted, {6, 4}},
    {"scx_init_task_args", "cgroup", FieldTrust::Trusted, Linux6v12},
    {"scx_cpu_release_args", "task", FieldTrust::Trusted, Linux6v12},
    {"scx_sub_attach_args", "ops", FieldTrust::Trusted, Linux7v3},
    {"scx_sub_detach_args", "ops", FieldTrust::Trusted, Linux7v3},

    {"dentry", "d_inode", FieldTrust::TrustedOrNull, {6, 4}},
    {"socket", "sk", FieldTrust::TrustedOrNull, {6, 4}},
    {"vm_area_struct", "vm_mm", FieldTrust::TrustedOrNull, Linux7v3},
    {"vm_area_struct", "vm_file", FieldTrust::TrustedOrNull, Linux7v3},
};

FieldTrust bpf::getFieldTrust(StringRef Struct, StringRef Field,
                              KernelVersion Kernel) {
  for (const TrustedField &Row : TrustedFields)
    if (Row.Struct == Struct && Row.Field == Field && Kernel >= Row.Since)
      return Row.Trust;
  return FieldTrust::None;
}

bool bpf::isRcuProtected(StringRef Struct) {
  return is_contained({"task_struct", "cgroup", "bpf_cpumask", "bpf_crypto_ctx",
                       "bpf_ksock", "prog_test_ref_kfunc"},
                      Struct);
}
