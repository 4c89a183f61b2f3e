// Copies execve's arguments into a per-CPU buffer at a running offset, and sends what was used.
//
// RUN: %bpf-cc %s | kernel-run --from 6.1
#include <stdbool.h>
#include <stddef.h>
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/ipv6.h>
#include <linux/tcp.h>
#include <linux/udp.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_endian.h>

#define MAX_ARGS 20
struct event {
  __u32 pid, argc, used;
  char comm[16];
  char args[4096];
};
struct sys_enter {
  __u64 common;
  long nr;
  unsigned long args[6];
};
struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct event);
} scratch SEC(".maps");
struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 18);
} events SEC(".maps");

SEC("tracepoint/syscalls/sys_enter_execve")
int prog(struct sys_enter *ctx) {
  const char *const *argv = (const char *const *)ctx->args[1];
  __u32 zero = 0;
  struct event *e = bpf_map_lookup_elem(&scratch, &zero);

  if (!e)
    return 0;
  e->pid = bpf_get_current_pid_tgid() >> 32;
  bpf_get_current_comm(e->comm, sizeof e->comm);
  e->argc = 0;
  size_t off = 0;
  for (int i = 0; i < MAX_ARGS && off < sizeof e->args; i++) {
    const char *arg;
    if (bpf_probe_read_user(&arg, sizeof arg, &argv[i]) || !arg)
      break;
    long n = bpf_probe_read_user_str(e->args + off, sizeof e->args - off, arg);
    if (n <= 0)
      break;
    off += n;
    e->argc++;
  }
  if (off > sizeof e->args)
    return 0;
  e->used = off;
  bpf_ringbuf_output(&events, e, offsetof(struct event, args) + off, 0);
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
