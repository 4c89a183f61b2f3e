// A key of inode and device has tail padding that is never cleared.
//
// RUN: %warns
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

struct super_block {
  __u32 s_dev;
} __attribute__((preserve_access_index));
struct inode {
  unsigned long i_ino;
  struct super_block *i_sb;
} __attribute__((preserve_access_index));
struct file_id {
  __u64 ino;
  __u32 dev;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 256);
  __type(key, struct file_id);
  __type(value, __u8);
} guarded SEC(".maps");

SEC("lsm/inode_permission")
int BPF_PROG(guard, struct inode *inode, int mask) {
  struct file_id id;

  id.ino = inode->i_ino;
  id.dev = inode->i_sb->s_dev;
  // CHECK-DAG: [[#@LINE+1]]:{{[0-9]+}}: warning: the padding after 'id.dev' is never set, so equal keys may not match
  if (bpf_map_lookup_elem(&guarded, &id))
    return -13;
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
