// Works out what a user may do to a file from its POSIX access control list.
// packet: 02000000000102000000000288b5ed030000000000003200000003000000140000001e000000280000000000000002000000010007000000000002000600e90300000400040000000000080006001e000000080001002800000010000500000000002000000000000000
// returns: 533

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define MAX_GROUPS 4
enum {
  OWNER = 1,
  USER = 2,
  OWNING_GROUP = 4,
  GROUP = 8,
  MASK = 16,
  OTHER = 32
};

struct request {
  __u32 uid, file_uid, file_gid, group_count, groups[MAX_GROUPS], version;
};

struct entry {
  __u16 tag, rights;
  __u32 id;
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, __u32);
  __type(value, __u32);
} denied SEC(".maps");

static bool member(const struct request *r, __u32 gid) {
  for (__u32 i = 0; i < r->group_count; i++)
    if (r->groups[i] == gid)
      return true;
  return false;
}

SEC("tc")
int posix_acl(struct __sk_buff *skb) {
  void *data = (void *)(long)skb->data;
  void *data_end = (void *)(long)skb->data_end;
  struct request *r = data + ETH_HLEN;
  if ((void *)(r + 1) > data_end || r->version != 2 ||
      r->group_count > MAX_GROUPS)
    return 0;
  int user = -1, group = -1, other = 0, mask = 7, previous = 0, matches = 0;
  for (struct entry *e = (void *)(r + 1); (void *)(e + 1) <= data_end; e++) {
    if (e->tag < previous || e->rights > 7)
      return 1;
    previous = e->tag;
    switch (e->tag) {
    case OWNER:
      if (r->uid == r->file_uid)
        return 16 | e->rights;
      break;
    case USER:
      if (r->uid == e->id)
        user = e->rights;
      break;
    case OWNING_GROUP:
    case GROUP:
      if (member(r, e->tag == GROUP ? e->id : r->file_gid)) {
        group = (group < 0 ? 0 : group) | e->rights;
        matches++;
      }
      break;
    case MASK:
      mask = e->rights;
      break;
    case OTHER:
      other = e->rights;
      break;
    default:
      return 1;
    }
  }
  int rights = user >= 0 ? user & mask : group >= 0 ? group & mask : other;
  if (!rights) {
    __u32 uid = r->uid, *old = bpf_map_lookup_elem(&denied, &uid),
          count = old ? *old + 1 : 1;
    bpf_map_update_elem(&denied, &uid, &count, BPF_ANY);
  }
  return matches << 8 | 16 | rights;
}

char LICENSE[] SEC("license") = "GPL";
