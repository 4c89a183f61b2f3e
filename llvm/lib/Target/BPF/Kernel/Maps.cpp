//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The types of maps, and the helpers that take each.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Maps.h"
#include "Kernel/Availability.h"
#include "Kernel/Helpers.h"
#include "Kernel/ProgramSets.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace llvm::bpf;

namespace {
struct MapFacts {
  StringLiteral Name;
  KernelVersion Since;
  /// The helpers that take it, and then zeros.
  unsigned Helpers[8];
};
} // namespace

#define ELEMENTS MapLookup, MapUpdate, MapDelete, ForEachMapElem, TimerInit

/// In the order of MapType.
static constexpr MapFacts Maps[] = {
    {"BPF_MAP_TYPE_UNSPEC", {}, {}},
    {"BPF_MAP_TYPE_HASH", {3, 19}, {ELEMENTS}},
    {"BPF_MAP_TYPE_ARRAY", {3, 19}, {ELEMENTS}},
    {"BPF_MAP_TYPE_PROG_ARRAY", {4, 2}, {TailCall}},
    {"BPF_MAP_TYPE_PERF_EVENT_ARRAY",
     {4, 3},
     {PerfEventRead, PerfEventReadValue, PerfEventOutput, SkbOutput,
      XdpOutput}},
    {"BPF_MAP_TYPE_PERCPU_HASH", {4, 6}, {ELEMENTS, MapLookupPerCpu}},
    {"BPF_MAP_TYPE_PERCPU_ARRAY", {4, 6}, {ELEMENTS, MapLookupPerCpu}},
    {"BPF_MAP_TYPE_STACK_TRACE", {4, 6}, {GetStackid}},
    {"BPF_MAP_TYPE_CGROUP_ARRAY",
     {4, 8},
     {SkbUnderCgroup, CurrentTaskUnderCgroup}},
    {"BPF_MAP_TYPE_LRU_HASH", {4, 10}, {ELEMENTS}},
    {"BPF_MAP_TYPE_LRU_PERCPU_HASH", {4, 10}, {ELEMENTS, MapLookupPerCpu}},
    {"BPF_MAP_TYPE_LPM_TRIE", {4, 11}, {ELEMENTS}},
    {"BPF_MAP_TYPE_ARRAY_OF_MAPS", {4, 12}, {MapLookup}},
    {"BPF_MAP_TYPE_HASH_OF_MAPS", {4, 12}, {MapLookup}},
    {"BPF_MAP_TYPE_DEVMAP", {4, 14}, {MapLookup, RedirectMap}},
    {"BPF_MAP_TYPE_SOCKMAP",
     {4, 14},
     {MapLookup, MapUpdate, MapDelete, SockMapUpdate, SkRedirectMap,
      MsgRedirectMap, SkSelectReuseport}},
    {"BPF_MAP_TYPE_CPUMAP", {4, 15}, {RedirectMap}},
    {"BPF_MAP_TYPE_XSKMAP", {4, 18}, {MapLookup, RedirectMap}},
    {"BPF_MAP_TYPE_SOCKHASH",
     {4, 18},
     {MapLookup, MapUpdate, MapDelete, SockHashUpdate, SkRedirectHash,
      MsgRedirectHash, SkSelectReuseport}},
    {"BPF_MAP_TYPE_CGROUP_STORAGE", {4, 19}, {GetLocalStorage}},
    {"BPF_MAP_TYPE_REUSEPORT_SOCKARRAY", {4, 19}, {SkSelectReuseport}},
    {"BPF_MAP_TYPE_PERCPU_CGROUP_STORAGE", {4, 20}, {GetLocalStorage}},
    {"BPF_MAP_TYPE_QUEUE", {4, 20}, {MapPush, MapPop, MapPeek}},
    {"BPF_MAP_TYPE_STACK", {4, 20}, {MapPush, MapPop, MapPeek}},
    {"BPF_MAP_TYPE_SK_STORAGE",
     {5, 2},
     {SkStorageGet, SkStorageDelete, KptrExchange}},
    {"BPF_MAP_TYPE_DEVMAP_HASH", {5, 4}, {MapLookup, RedirectMap}},
    {"BPF_MAP_TYPE_STRUCT_OPS", {5, 6}, {}},
    {"BPF_MAP_TYPE_RINGBUF",
     {5, 8},
     {RingbufOutput, RingbufReserve, RingbufQuery, RingbufReserveDynptr}},
    {"BPF_MAP_TYPE_INODE_STORAGE",
     {5, 10},
     {InodeStorageGet, InodeStorageDelete, KptrExchange}},
    {"BPF_MAP_TYPE_TASK_STORAGE",
     {5, 11},
     {TaskStorageGet, TaskStorageDelete, KptrExchange}},
    {"BPF_MAP_TYPE_BLOOM_FILTER", {5, 16}, {MapPush, MapPeek}},
    {"BPF_MAP_TYPE_USER_RINGBUF", {6, 1}, {UserRingbufDrain}},
    {"BPF_MAP_TYPE_CGRP_STORAGE",
     {6, 2},
     {CgroupStorageGet, CgroupStorageDelete, KptrExchange}},
    {"BPF_MAP_TYPE_ARENA",
     KernelVersion::firstWith(Capability::Arenas),
     {ELEMENTS}},
    {"BPF_MAP_TYPE_INSN_ARRAY",
     KernelVersion::firstWith(Capability::JumpTables),
     {}},
    {"BPF_MAP_TYPE_RHASH", {7, 2}, {ELEMENTS}},
};
static_assert(std::size(Maps) == unsigned(MapType::ResizableHash) + 1);

#undef ELEMENTS

static const MapFacts &getFacts(MapType Type) {
  static constexpr MapFacts Unknown = {"", NewestKernel, {}};
  auto Index = static_cast<unsigned>(Type);
  return Index < std::size(Maps) ? Maps[Index] : Unknown;
}

StringRef bpf::getName(MapType Type) { return getFacts(Type).Name; }

KernelVersion bpf::getFirstKernel(MapType Type) { return getFacts(Type).Since; }

/// These may interrupt the holder of any lock.
constexpr ProgramSet Probes = programs::Kprobe | programs::Tracepoint |
                              programs::PerfEvent | programs::RawTracepoint;

bool bpf::mayUseSpinLocks(const ProgramKind &Kind, KernelVersion Kernel) {
  return !(Probes | programs::SocketFilter).contains(Kind) &&
         (!Kind.IsSleepable || Linux6v1 < Kernel);
}

bool bpf::mayUseTimers(const ProgramKind &Kind, KernelVersion Kernel) {
  return !Probes.contains(Kind) || Linux6v12 < Kernel;
}

bool bpf::mayUseMap(MapType Type, const ProgramKind &Kind,
                    KernelVersion Kernel) {
  if (!Kind.IsSleepable)
    return true;
  switch (Type) {
  case MapType::Hash:
  case MapType::LruHash:
  case MapType::Array:
    return true;
  case MapType::PerCpuHash:
  case MapType::PerCpuArray:
  case MapType::LruPerCpuHash:
  case MapType::ArrayOfMaps:
  case MapType::HashOfMaps:
  case MapType::Ringbuf:
  case MapType::UserRingbuf:
  case MapType::InodeStorage:
  case MapType::SkStorage:
  case MapType::TaskStorage:
    return Linux5v10 < Kernel;
  case MapType::CgroupStorage:
  case MapType::Queue:
  case MapType::Stack:
  case MapType::Arena:
    return Linux6v1 < Kernel;
  case MapType::ResizableHash:
  case MapType::LpmTrie:
  case MapType::InsnArray:
  case MapType::ProgArray:
  case MapType::BloomFilter:
    return Linux6v12 < Kernel;
  default:
    return false;
  }
}

bool bpf::mayPassMap(MapType Type, unsigned Helper) {
  const MapFacts &Facts = getFacts(Type);
  // The helper for a kptr sees the map only through a value in it.
  if (Helper == KptrExchange && is_contained(Facts.Helpers, TimerInit))
    return true;
  return Helper && is_contained(Facts.Helpers, Helper);
}

static ProgramSet getSocketMapWriters(unsigned Helper, KernelVersion Kernel) {
  using namespace programs;
  ProgramSet Writers = TraceIter | SkReuseport | SkLookup;
  if (Helper == MapDelete)
    Writers = Writers | SockOps;
  if (Kernel < Linux7v3)
    Writers = Writers | SocketFilter | Tc | Xdp | FlowDissector;
  return Writers;
}

bool bpf::mayPassMap(MapType Type, unsigned Helper, const ProgramKind &Kind,
                     KernelVersion Kernel) {
  if ((Type == MapType::SockMap || Type == MapType::SockHash) &&
      (Helper == MapUpdate || Helper == MapDelete))
    return getSocketMapWriters(Helper, Kernel).contains(Kind);
  return mayPassMap(Type, Helper);
}

StringRef bpf::getStructureName(MapType Type) {
  using M = MapType;
  static constexpr struct {
    StringLiteral Name;
    MapType Types[6];
  } Structures[] = {
      {"bpf_array",
       {M::Array, M::PerCpuArray, M::ProgArray, M::PerfEventArray,
        M::CgroupArray, M::ArrayOfMaps}},
      {"bpf_htab",
       {M::Hash, M::PerCpuHash, M::LruHash, M::LruPerCpuHash, M::HashOfMaps}},
      {"bpf_local_storage_map",
       {M::SkStorage, M::InodeStorage, M::TaskStorage, M::CgroupStorage}},
      {"bpf_cgroup_storage_map",
       {M::CgroupStorageDeprecated, M::PerCpuCgroupStorage}},
      {"bpf_dtab", {M::DevMap, M::DevMapHash}},
      {"bpf_queue_stack", {M::Queue, M::Stack}},
      {"bpf_ringbuf_map", {M::Ringbuf, M::UserRingbuf}},
      {"bpf_arena", {M::Arena}},
      {"bpf_bloom_filter", {M::BloomFilter}},
      {"bpf_cpu_map", {M::CpuMap}},
      {"bpf_shtab", {M::SockHash}},
      {"bpf_stab", {M::SockMap}},
      {"bpf_stack_map", {M::StackTrace}},
      {"lpm_trie", {M::LpmTrie}},
      {"reuseport_array", {M::ReuseportSockArray}},
      {"xsk_map", {M::XskMap}}};
  for (const auto &Row : Structures)
    if (Type != M::Unspecified && is_contained(Row.Types, Type))
      return Row.Name;
  return "bpf_map";
}
