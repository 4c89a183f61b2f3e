// Summarises a Go stack dump by goroutine state and finds the longest wait.
// packet: 02000000000102000000000288b5676f726f7574696e652031205b72756e6e696e675d3a0a6d61696e2e6d61696e28290a092f6170702f6d61696e2e676f3a31320a0a676f726f7574696e65203138205b6368616e20726563656976652c203432206d696e757465735d3a0a6d61696e2e776f726b28290a0a676f726f7574696e65203139205b6368616e20726563656976652c2037206d696e757465735d3a0a0a676f726f7574696e65203333205b494f20776169745d3a0a
// returns: 180423

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct state {
  char name[24];
};

struct tally {
  __u32 goroutines, longest;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 64);
  __type(key, struct state);
  __type(value, struct tally);
} states SEC(".maps");

static int is_digit(int c) { return c >= '0' && c <= '9'; }

// Returns what follows the word, if the text starts with it.
static __u8 *after(__u8 *p, __u8 *end, const char *word) {
  for (; *word; word++, p++)
    if (p >= end || *p != *word)
      return NULL;
  return p;
}

static __u8 *find(__u8 *p, __u8 *end, __u8 c) {
  while (p < end && *p != c)
    p++;
  return p;
}

static __u32 number(__u8 **cursor, __u8 *end) {
  __u32 n = 0;
  __u8 *p = *cursor;
  while (p < end && is_digit(*p))
    n = n * 10 + (*p++ - '0');
  *cursor = p;
  return n;
}

SEC("xdp")
int goroutine_states(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u32 worst = 0, stuck = 0, kinds = 0;
  for (__u8 *line = data + ETH_HLEN, *stop; line < end; line = stop + 1) {
    stop = find(line, end, '\n');
    __u8 *p = after(line, stop, "goroutine ");
    if (!p)
      continue;
    __u32 id = number(&p, stop), minutes = 0;
    if (!(p = after(p, stop, " [")))
      continue;
    struct state state = {};
    for (int n = 0; p < stop && *p != ',' && *p != ']'; p++)
      if (n < sizeof(state.name) - 1)
        state.name[n++] = *p;
    if ((p = after(p, stop, ", ")))
      minutes = number(&p, stop);
    struct tally *t = bpf_map_lookup_elem(&states, &state);
    if (t) {
      t->goroutines++;
      if (minutes > t->longest)
        t->longest = minutes;
    } else {
      struct tally first = {1, minutes};
      kinds += !bpf_map_update_elem(&states, &state, &first, BPF_NOEXIST);
    }
    if (minutes > worst) {
      worst = minutes;
      stuck = id;
    }
  }
  return (stuck * 10000 + worst * 10 + kinds) % 1000000007;
}

char LICENSE[] SEC("license") = "GPL";
