// An LSM hook that is not sleepable calls bpf_ima_inode_hash.
//
// RUN: %warns
// RUN: %rejected
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

struct inode;
struct file {
  struct inode *f_inode;
} __attribute__((preserve_access_index));

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 128);
  __type(key, __u64);
  __type(value, __u8);
} known SEC(".maps");

SEC("lsm/file_open")
int BPF_PROG(check_hash, struct file *file) {
  __u64 digest = 0;

  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: bpf_ima_inode_hash() may sleep, which this program must not
  if (bpf_ima_inode_hash(file->f_inode, &digest, sizeof(digest)) < 0)
    return 0;
  return bpf_map_lookup_elem(&known, &digest) ? 0 : -1;
}

char LICENSE[] SEC("license") = "GPL";
