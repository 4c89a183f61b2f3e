// Nodes and per-CPU objects change hands, and the model follows.
//
// RUN: clang --target=bpf -O2 -g -c %s -o %t.o -mllvm -bpf-verify=error
// RUN: kernel-run --kernel 6.12 --libbpf current %t.o
// RUN: bpf-verify --kernel 6.12 %t.o
#include <linux/bpf.h>
#include <linux/version.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_core_read.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 3, 0)
struct bpf_rb_root {
  __u64 opaque[2];
} __attribute__((aligned(8)));
struct bpf_rb_node {
  __u64 opaque[4];
} __attribute__((aligned(8)));
#endif
struct item {
  long key;
  struct bpf_rb_node node;
};
struct count {
  long value;
};

void *bpf_obj_new_impl(__u64 type, void *meta) __ksym;
void *bpf_percpu_obj_new_impl(__u64 type, void *meta) __ksym;
void bpf_percpu_obj_drop_impl(void *object, void *meta) __ksym;
int bpf_rbtree_add_impl(struct bpf_rb_root *root, struct bpf_rb_node *node,
                        _Bool (*less)(struct bpf_rb_node *,
                                      const struct bpf_rb_node *),
                        void *meta, __u64 offset) __ksym;

SEC(".data.tree") __hidden struct bpf_spin_lock lock;
SEC(".data.tree")
__hidden struct bpf_rb_root root
    __attribute__((btf_decl_tag("contains:item:node")));

struct slot {
  struct count __attribute__((btf_type_tag("percpu_kptr"))) * counts;
};
struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, int);
  __type(value, struct slot);
} slots SEC(".maps");

static _Bool less(struct bpf_rb_node *a, const struct bpf_rb_node *b) {
  return ((long *)a)[-1] < ((const long *)b)[-1];
}

SEC("tc") int insert(void *ctx) {
  struct item *item = bpf_obj_new_impl(bpf_core_type_id_local(struct item), 0);
  if (!item)
    return 0;
  bpf_spin_lock(&lock);
  bpf_rbtree_add_impl(&root, &item->node, less, 0, 0);
  bpf_spin_unlock(&lock);
  return 1;
}

SEC("tc") int exchange(void *ctx) {
  int zero = 0;
  struct slot *slot = bpf_map_lookup_elem(&slots, &zero);
  struct count *counts =
      slot ? bpf_percpu_obj_new_impl(bpf_core_type_id_local(struct count), 0)
           : 0;
  if (counts && (counts = bpf_kptr_xchg(&slot->counts, counts)))
    bpf_percpu_obj_drop_impl(counts, 0);
  return 1;
}

// The map owns the object now, but it outlives the RCU section.
SEC("tc") int use_after_exchange(void *ctx) {
  int zero = 0;
  struct slot *slot = bpf_map_lookup_elem(&slots, &zero);
  struct count *counts =
      slot ? bpf_percpu_obj_new_impl(bpf_core_type_id_local(struct count), 0)
           : 0;
  if (!counts)
    return 0;
  struct count *old = bpf_kptr_xchg(&slot->counts, counts);
  if (old)
    bpf_percpu_obj_drop_impl(old, 0);
  struct count *mine = bpf_this_cpu_ptr(counts);
  mine->value = 1;
  return 1;
}

char LICENSE[] SEC("license") = "GPL";
