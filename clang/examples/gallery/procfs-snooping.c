// Notices a process that opens the sensitive procfs files of many other processes.
// packet: 02000000000102000000000288b52c0300002f70726f632f2f343032312f2e2f7461736b2f343032352f656e7669726f6e00
// returns: 402121

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define MAX_PARTS 8
#define REMEMBERED 8

struct part {
  __u8 start, length;
};

struct history {
  __u32 count;
  __u32 targets[REMEMBERED];
};

struct open_event {
  __u32 pid;
  char path[128];
};

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, __u32);
  __type(value, struct history);
} histories SEC(".maps");

static const char sensitive[][8] = {"mem",     "maps", "environ",
                                    "pagemap", "root", "fd"};

static bool part_is(const char *path, struct part part, const char *name) {
  int i;
  for (i = 0; i < part.length && name[i]; i++)
    if (path[part.start + i] != name[i])
      return false;
  return i == part.length && !name[i];
}

static int split(const char *path, struct part *parts) {
  int count = 0;
  for (int i = 0; path[i];) {
    if (path[i] == '/') {
      i++;
      continue;
    }
    struct part part = {i, 0};
    for (; path[i] && path[i] != '/'; i++)
      part.length++;
    if (part_is(path, part, ".."))
      count -= count > 0;
    else if (count == MAX_PARTS)
      break;
    else if (!part_is(path, part, "."))
      parts[count++] = part;
  }
  return count;
}

SEC("xdp")
int procfs_snooping(struct xdp_md *ctx) {
  struct open_event event = {};
  __u64 size = bpf_xdp_get_buff_len(ctx) - ETH_HLEN;
  if (size >= sizeof(event))
    size = sizeof(event) - 1;
  if (size <= sizeof(event.pid) ||
      bpf_xdp_load_bytes(ctx, ETH_HLEN, &event, size))
    return 0;
  struct part parts[MAX_PARTS];
  const char *path = event.path;
  int count = split(path, parts);
  if (path[0] != '/' || count < 3 || !part_is(path, parts[0], "proc"))
    return 0;

  __u32 target = 0;
  for (int i = 0; i < parts[1].length; i++) {
    unsigned digit = path[parts[1].start + i] - '0';
    if (digit > 9 || i == 7)
      return 0;
    target = target * 10 + digit;
  }
  int leaf = count >= 5 && part_is(path, parts[2], "task") ? 4 : 2;
  int file = sizeof(sensitive) / sizeof(sensitive[0]);
  while (--file >= 0 && !part_is(path, parts[leaf], sensitive[file]))
    ;
  if (file < 0 || target == event.pid)
    return 1;

  struct history fresh = {},
                 *history = bpf_map_lookup_elem(&histories, &event.pid);
  if (!history)
    history = &fresh;
  if (history->count >= REMEMBERED)
    return 2;
  __u32 i = 0;
  while (i < history->count && history->targets[i] != target)
    i++;
  if (i == history->count)
    history->targets[history->count++] = target;
  if (history == &fresh)
    bpf_map_update_elem(&histories, &event.pid, &fresh, BPF_NOEXIST);
  return target * 100 + file * 10 + history->count;
}

char LICENSE[] SEC("license") = "GPL";
