// Two accesses through one value stay apart if its kind differs between them.
//
// RUN: %bpf-cc %s | kernel-run --from 6.12 --libbpf current

// Older headers lack the types of lists.
#define bpf_list_head unused_list_head
#define bpf_list_node unused_list_node
#include <linux/bpf.h>
#undef bpf_list_head
#undef bpf_list_node

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

__u64 record, total;

static __noinline __u64 get_flags(void *object, int kind) {
  switch (kind) {
  case 0:
    bpf_printk("task");
    return *(__u64 *)object;
  case 1:
    total = bpf_ktime_get_ns();
    return *(__u64 *)object;
  }
  return bpf_get_prandom_u32();
}

SEC("tp_btf/task_newtask") int at_the_ends(void **arguments) {
  total = get_flags(arguments[0], 0) + get_flags(&record, 1) + get_flags(0, 2);
  return 0;
}

static __noinline int print(void *object, int flags) {
  if (flags & 1) {
    bpf_printk("task %p", *(void **)object);
    return 1;
  }
  bpf_printk("record %llx %d", *(__u64 *)object, 1);
  return 0;
}

SEC("tp_btf/task_newtask") int at_the_starts(void **arguments) {
  print(arguments[0], 1);
  print(&record, 2);
  print(&record, 4);
  return 0;
}

struct bpf_list_head {
  __u64 opaque[2];
};
struct bpf_list_node {
  __u64 opaque[3];
};
struct item {
  long length;
  struct bpf_list_node node;
};

SEC(".data.list") __hidden struct bpf_spin_lock lock;
SEC(".data.list")
__hidden struct bpf_list_head items
    __attribute__((btf_decl_tag("contains:item:node")));

extern void *bpf_obj_new_impl(__u64, void *) __ksym;
extern void bpf_obj_drop_impl(void *, void *) __ksym;
extern int bpf_list_push_back_impl(struct bpf_list_head *,
                                   struct bpf_list_node *, void *,
                                   __u64) __ksym;
extern int bpf_list_push_front_impl(struct bpf_list_head *,
                                    struct bpf_list_node *, void *,
                                    __u64) __ksym;

SEC("tc") int owned_or_not(struct __sk_buff *skb) {
  struct item *item = bpf_obj_new_impl(bpf_core_type_id_local(struct item), 0);
  struct item *spare = 0;
  if (!item)
    return 0;
  __u64 length = skb->len;
  bpf_spin_lock(&lock);
  if (length > 100) {
    bpf_list_push_back_impl(&items, &item->node, 0, 0);
    item->length = length;
  } else if (length > 50) {
    spare = item;
    total++;
    item->length = length;
  } else {
    bpf_list_push_front_impl(&items, &item->node, 0, 0);
  }
  total += length * 3;
  bpf_spin_unlock(&lock);
  bpf_printk("first %d", length);
  bpf_printk("second %d", length);
  if (spare)
    bpf_obj_drop_impl(spare, 0);
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
