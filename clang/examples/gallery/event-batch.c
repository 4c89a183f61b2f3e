// Packs the fields of an event into a per-CPU batch that is sent when it fills.
// packet: 02000000000102000000000288b5d1030000e803000000000000000000000000000000000000000000000000000000000000000000000000000000000000
// returns: 1607803099

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define BATCH_SIZE 1024
#define MAX_FIELD 128

enum { TAG_IDS = 1, TAG_COMM, TAG_PATH };

struct batch {
  __u32 used;
  __u8 bytes[BATCH_SIZE];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct batch);
} batches SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} output SEC(".maps");

char comm[16] = "logrotate";
char path[MAX_FIELD] = "/var/log/syslog.1";

static void put_bytes(struct batch *b, __u8 tag, const void *from, __u8 len) {
  b->bytes[b->used++] = tag;
  b->bytes[b->used++] = len;
  __builtin_memcpy(b->bytes + b->used, from, len);
  b->used += len;
}

static void put_string(struct batch *b, __u8 tag, const char *from, int max) {
  __u8 *field = b->bytes + b->used;
  long len = bpf_probe_read_kernel_str(field + 2, max, from);
  if (len <= 0)
    return;
  field[0] = tag;
  field[1] = len;
  b->used += 2 + len;
}

SEC("xdp")
int event_batch(struct xdp_md *ctx) {
  __u32 zero = 0, ids[2];
  struct batch *b = bpf_map_lookup_elem(&batches, &zero);
  if (!b || b->used > BATCH_SIZE ||
      bpf_xdp_load_bytes(ctx, ETH_HLEN, ids, sizeof(ids)))
    return 0;

  // Making room for the largest event spares a check for each field.
  __u32 largest = 3 * 2 + sizeof(ids) + sizeof(comm) + sizeof(path);
  if (BATCH_SIZE - b->used < largest) {
    bpf_ringbuf_output(&output, b->bytes, b->used, 0);
    b->used = 0;
  }
  __u32 start = b->used;
  put_bytes(b, TAG_IDS, ids, sizeof(ids));
  put_string(b, TAG_COMM, comm, sizeof(comm));
  put_string(b, TAG_PATH, path, sizeof(path));

  __u32 hash = 2166136261u;
  for (__u32 i = start; i < b->used; i++)
    hash = (hash ^ b->bytes[i]) * 16777619;
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
