// Works out the slowest disk's mean wait from successive readings of diskstats.
// packet: 02000000000102000000000288b52020203820202020202020302073646120313230302033302039303030203438303020383030203130203730303020393230302030203530302031343030300a202020372020202020202030206c6f6f70302035203020313020393030203020302030203020302031203930300a203235392020202020202030206e766d65306e3120393030302030203732303030203138303020343030302030203634303030203231303020312039303020333930300a
// returns: 1792002

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

enum { READS, READ_TIME = 3, WRITES, WRITE_TIME = 7, COLUMNS };

struct cursor {
  const __u8 *at, *end;
};

struct reading {
  __u64 requests, time;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 128);
  __type(key, __u64);
  __type(value, struct reading);
} previous SEC(".maps");

static int is_digit(int c) { return c >= '0' && c <= '9'; }

static int starts(const __u8 *p, const __u8 *end, const char *word) {
  for (; *word; p++, word++)
    if (p >= end || *p != *word)
      return 0;
  return 1;
}

static __u8 *find(__u8 *p, __u8 *end, char c) {
  while (p < end && *p != c)
    p++;
  return p;
}

static void skip_blanks(struct cursor *c) {
  while (c->at < c->end && *c->at == ' ')
    c->at++;
}

static int read_number(struct cursor *c, __u64 *value) {
  skip_blanks(c);
  const __u8 *start = c->at;
  for (*value = 0; c->at < c->end && is_digit(*c->at); c->at++)
    *value = *value * 10 + (*c->at - '0');
  return c->at != start;
}

SEC("xdp")
int diskstats_await(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u8 *p = data + ETH_HLEN;
  if (p >= end)
    return 0;

  __u64 worst = 0, disks = 0;
  for (__u8 *stop; (stop = find(p, end, '\n')) < end; p = stop + 1) {
    struct cursor c = {p, stop};
    __u64 major, minor, column[COLUMNS];
    if (!read_number(&c, &major) || !read_number(&c, &minor))
      return 1;
    skip_blanks(&c);
    if (starts(c.at, c.end, "loop") || starts(c.at, c.end, "ram"))
      continue;
    while (c.at < c.end && *c.at != ' ')
      c.at++;
    for (int i = 0; i < COLUMNS; i++)
      if (!read_number(&c, &column[i]))
        return 1;
    __u64 device = major << 20 | minor;
    struct reading now = {column[READS] + column[WRITES],
                          column[READ_TIME] + column[WRITE_TIME]},
                   before = {};
    struct reading *old = bpf_map_lookup_elem(&previous, &device);
    if (old)
      before = *old;
    if (now.requests > before.requests && now.time >= before.time) {
      __u64 wait =
          (now.time - before.time) * 1000 / (now.requests - before.requests);
      if (wait > worst)
        worst = wait;
    }
    bpf_map_update_elem(&previous, &device, &now, BPF_ANY);
    disks++;
  }
  return (worst << 8 | disks) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
