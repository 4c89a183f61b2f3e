//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The numbers and signatures are those of Linux's uapi/linux/bpf.h. The list
// is closed: newer kernels add kernel functions instead.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Helpers.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::bpf;
using namespace llvm::PatternMatch;

namespace {
struct SizedHelper {
  unsigned Number;
  SizeArgument Size;
};
constexpr bool MayBeZero = true, NotZero = false;
} // namespace

static constexpr SizedHelper SizedHelpers[] = {
    {4, {1, MayBeZero}},   // probe_read
    {6, {1, NotZero}},     // trace_printk
    {9, {3, NotZero}},     // skb_store_bytes
    {16, {1, NotZero}},    // get_current_comm
    {20, {2, NotZero}},    // skb_get_tunnel_key
    {21, {2, NotZero}},    // skb_set_tunnel_key
    {25, {4, MayBeZero}},  // perf_event_output
    {26, {3, NotZero}},    // skb_load_bytes
    {28, {1, MayBeZero}},  // csum_diff
    {28, {3, MayBeZero}},  // csum_diff
    {29, {2, NotZero}},    // skb_get_tunnel_opt
    {30, {2, NotZero}},    // skb_set_tunnel_opt
    {36, {2, NotZero}},    // probe_write_user
    {45, {1, MayBeZero}},  // probe_read_str
    {49, {4, NotZero}},    // setsockopt
    {55, {3, NotZero}},    // perf_event_read_value
    {56, {2, NotZero}},    // perf_prog_read_value
    {57, {4, NotZero}},    // getsockopt
    {64, {2, NotZero}},    // bind
    {66, {3, NotZero}},    // skb_get_xfrm_state
    {67, {2, MayBeZero}},  // get_stack
    {68, {3, NotZero}},    // skb_load_bytes_relative
    {69, {2, NotZero}},    // fib_lookup
    {73, {3, NotZero}},    // lwt_push_encap
    {74, {3, NotZero}},    // lwt_seg6_store_bytes
    {76, {3, NotZero}},    // lwt_seg6_action
    {84, {2, NotZero}},    // sk_lookup_tcp
    {85, {2, NotZero}},    // sk_lookup_udp
    {99, {2, NotZero}},    // skc_lookup_tcp
    {100, {2, NotZero}},   // tcp_check_syncookie
    {100, {4, NotZero}},   // tcp_check_syncookie
    {101, {2, NotZero}},   // sysctl_get_name
    {102, {2, NotZero}},   // sysctl_get_current_value
    {103, {2, NotZero}},   // sysctl_get_new_value
    {104, {2, NotZero}},   // sysctl_set_new_value
    {105, {1, NotZero}},   // strtol
    {106, {1, NotZero}},   // strtoul
    {110, {2, NotZero}},   // tcp_gen_syncookie
    {110, {4, NotZero}},   // tcp_gen_syncookie
    {111, {4, MayBeZero}}, // skb_output
    {112, {1, MayBeZero}}, // probe_read_user
    {113, {1, MayBeZero}}, // probe_read_kernel
    {114, {1, MayBeZero}}, // probe_read_user_str
    {115, {1, MayBeZero}}, // probe_read_kernel_str
    {119, {2, MayBeZero}}, // read_branch_records
    {120, {3, NotZero}},   // get_ns_current_pid_tgid
    {121, {4, MayBeZero}}, // xdp_output
    {126, {2, NotZero}},   // seq_printf
    {126, {4, MayBeZero}}, // seq_printf
    {127, {2, MayBeZero}}, // seq_write
    {130, {2, MayBeZero}}, // ringbuf_output
    {141, {2, MayBeZero}}, // get_task_stack
    {142, {2, NotZero}},   // load_hdr_opt
    {143, {2, NotZero}},   // store_hdr_opt
    {147, {2, MayBeZero}}, // d_path
    {148, {1, MayBeZero}}, // copy_from_user
    {149, {1, NotZero}},   // snprintf_btf
    {149, {3, NotZero}},   // snprintf_btf
    {150, {2, MayBeZero}}, // seq_printf_btf
    {152, {2, MayBeZero}}, // redirect_neigh
    {161, {2, NotZero}},   // ima_inode_hash
    {165, {1, MayBeZero}}, // snprintf
    {165, {4, MayBeZero}}, // snprintf
    {166, {2, NotZero}},   // sys_bpf
    {167, {1, NotZero}},   // btf_find_by_name_kind
    {176, {1, MayBeZero}}, // get_branch_snapshot
    {177, {1, NotZero}},   // trace_vprintk
    {177, {3, MayBeZero}}, // trace_vprintk
    {179, {1, MayBeZero}}, // kallsyms_lookup_name
    {182, {1, NotZero}},   // strncmp
    {189, {3, NotZero}},   // xdp_load_bytes
    {190, {3, NotZero}},   // xdp_store_bytes
    {191, {1, MayBeZero}}, // copy_from_user_task
    {193, {2, NotZero}},   // ima_file_hash
    {197, {1, MayBeZero}}, // dynptr_from_mem
    {201, {1, MayBeZero}}, // dynptr_read
    {202, {3, MayBeZero}}, // dynptr_write
    {204, {2, NotZero}},   // tcp_raw_gen_syncookie_ipv4
    {205, {2, NotZero}},   // tcp_raw_gen_syncookie_ipv6
};

std::optional<unsigned> bpf::getHelperNumber(const CallBase &Call) {
  uint64_t Number;
  if (match(Call.getCalledOperand(), m_IntToPtr(m_ConstantInt(Number))))
    return Number;
  return std::nullopt;
}

SmallVector<SizeArgument, 2> bpf::getSizeArguments(unsigned Helper) {
  SmallVector<SizeArgument, 2> Sizes;
  for (auto *Row = partition_point(
           SizedHelpers,
           [&](const SizedHelper &Row) { return Row.Number < Helper; });
       Row != std::end(SizedHelpers) && Row->Number == Helper; ++Row)
    Sizes.push_back(Row->Size);
  return Sizes;
}

SmallVector<SizeArgument, 2> bpf::getSizeArguments(const CallBase &Call) {
  SmallVector<SizeArgument, 2> Sizes =
      getSizeArguments(getHelperNumber(Call).value_or(0));
  erase_if(Sizes, [&](SizeArgument Size) {
    return Size.Index >= Call.arg_size() ||
           !Call.getArgOperand(Size.Index - 1)->getType()->isPointerTy() ||
           !Call.getArgOperand(Size.Index)->getType()->isIntegerTy();
  });
  return Sizes;
}
